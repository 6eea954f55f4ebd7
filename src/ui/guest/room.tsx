// An admitted guest's view: one shared tab live, the others beside it, and messages.
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { SharedTab, Stay } from "../../dashboard/guest-views.js";
import type { GuestRole } from "../../dashboard/views.js";
import { titleOf } from "../common/format.js";
import { Chip, Empty, Section } from "../common/parts.js";
import { Stage } from "../live/stage.js";
import { Requests } from "../requests/requests.js";
import { hrefOf, place } from "../route.js";
import { link } from "../store.js";
import { Chat } from "./chat.js";
import { Ports } from "./ports.js";

const POINT_MS = 50;

const EXPLANATIONS: Record<GuestRole, string> = {
  watch: "You can watch this tab. The owner sees where you point. Secrets and passwords are blacked out.",
  drive:
    "You can click and type here, under the owner's rules. By default, paying, deleting, publishing and sending need their yes, except on their development sites, such as localhost, which count as tests.",
  approve: "You can watch this tab, and answer its requests in the owner's stead. The owner sees where you point.",
};

/** Lies over the picture, and tells the owner where the guest points in it. */
function Pointing({ tab }: { tab: string }): VNode {
  const sheet = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const surface = sheet.current?.parentElement;
    const stop = new AbortController();
    let at: { tab: string; x: number; y: number } | null = null;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const point = (place: typeof at): void => {
      at = place;
      if (timer) return;
      timer = setTimeout(() => {
        timer = undefined;
        link.ask("guest.point", { at }).catch(() => {});
      }, POINT_MS);
    };
    const within = (share: number): number => Math.max(0, Math.min(1, share));
    const move = ({ clientX, clientY }: PointerEvent): void => {
      const { left, top, width, height } = surface?.getBoundingClientRect() ?? new DOMRect(0, 0, 1, 1);
      point({ tab, x: within((clientX - left) / width), y: within((clientY - top) / height) });
    };
    surface?.addEventListener("pointermove", move, stop);
    surface?.addEventListener("pointerdown", move, stop);
    surface?.addEventListener("pointerleave", ({ pointerType }) => pointerType !== "touch" && point(null), stop);
    return () => {
      stop.abort();
      point(null);
    };
  }, [tab]);
  return <div class="pointers" ref={sheet} />;
}

function nameOf(tab: SharedTab): string {
  return titleOf(tab) || "Not shown";
}

function Shown({ tab, stay }: { tab: SharedTab; stay: Stay }): VNode {
  return (
    <>
      <div class="live-head">
        <div class="live-title">
          <h1 class="clipped">
            <span class="muted">{tab.id}</span> <bdi>{nameOf(tab)}</bdi>
          </h1>
          <div class="live-facts">
            <span class="muted clipped">
              {tab.agent === null ? (
                "No agent works here"
              ) : (
                <>
                  Agent <bdi class="name">{tab.agent}</bdi> works here
                </>
              )}
            </span>
            <div class="line" role="status">
              {stay.isAsking && <Chip tone="warn">Waiting for the owner's yes</Chip>}
            </div>
          </div>
        </div>
      </div>
      <div class="stack">
        <Stage key={tab.id} tab={tab} isAgents={tab.agent !== null}>
          <Pointing tab={tab.id} />
          {tab.withheld && (
            <p class="withheld" role="status">
              {tab.withheld}
            </p>
          )}
        </Stage>
        <p class="small muted">{EXPLANATIONS[stay.role]}</p>
      </div>
    </>
  );
}

export function Room({ stay }: { stay: Stay }): VNode {
  const { id } = place.use();
  const tab = stay.tabs.find((one) => one.id === id) ?? stay.tabs[0];
  return (
    <div class="live">
      {stay.cards.length > 0 && (
        <div class="across">
          <Requests />
        </div>
      )}
      {tab ? (
        <Shown tab={tab} stay={stay} />
      ) : (
        <div class="column">
          <h1>You are in</h1>
          <Empty icon="window" title="No tab is shared with you">
            A tab appears here as soon as the owner shares it.
          </Empty>
        </div>
      )}
      <div class="column">
        {stay.tabs.length > 1 && (
          <Section title="Shared tabs" aside={stay.tabs.length}>
            <ul class="panel rows">
              {stay.tabs.map((one) => (
                <li key={one.id}>
                  <a
                    class="clipped shared-tab"
                    href={hrefOf("tab", one.id)}
                    aria-current={one === tab ? "page" : undefined}
                  >
                    {one.id} · <bdi>{nameOf(one)}</bdi>
                  </a>
                </li>
              ))}
            </ul>
          </Section>
        )}
        {stay.ports.length > 0 && <Ports stay={stay} />}
        <Chat stay={stay} />
      </div>
    </div>
  );
}
