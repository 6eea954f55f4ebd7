import type { VNode } from "preact";
import { hueOf } from "../common/parts.js";
import { pointers } from "../store.js";

/** Guests' pointers, over a tab's picture. */
export function Pointers({ tab }: { tab: string }): VNode {
  const here = pointers.use().filter((pointer) => pointer.tab === tab);
  return (
    <div class="pointers" aria-hidden="true">
      {here.map(({ guest, name, x, y }) => (
        <div key={guest} class={`pointer ${hueOf(name)}`} style={{ left: `${x * 100}%`, top: `${y * 100}%` }}>
          <bdi class={x > 0.8 ? "flipped" : undefined}>{name}</bdi>
        </div>
      ))}
    </div>
  );
}
