import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Picture } from "../../dashboard/views.js";
import type { Answer } from "./actions.js";
import { sourceOf } from "./format.js";
import { Modal } from "./modal.js";

/** A picture that can be enlarged. It takes the same room before it has come. */
export function Still({ answer: { data, problem }, label }: { answer: Answer<Picture | null>; label: string }): VNode {
  const [isLarge, setLarge] = useState(false);
  if (!data) return <div class="still">{(data === null || problem) && "The picture is not available"}</div>;
  return (
    <>
      <button type="button" class="still" title="Enlarge" aria-haspopup="dialog" onClick={() => setLarge(true)}>
        <img src={sourceOf(data)} alt={label} />
      </button>
      {isLarge && (
        <Modal title={label} wide onClose={() => setLarge(false)}>
          <img class="enlarged" src={sourceOf(data)} alt={label} />
        </Modal>
      )}
    </>
  );
}
