import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DialogView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { Field, Form } from "../common/parts.js";

/** An alert, confirm or prompt of the page, which no frame shows. */
export function PageDialog({ tab, dialog, onAnswer }: { tab: string; dialog: DialogView; onAnswer(): void }): VNode {
  const { type, message, defaultText } = dialog;
  const [text, setText] = useState(defaultText);
  const box = useRef<HTMLDivElement>(null);
  const id = useId();
  const isLeaving = type === "beforeunload";
  useLayoutEffect(() => {
    // Only from the page's own keyboard, and onto no button: a key that was meant for the page must not answer.
    if (document.activeElement?.matches(".keys")) (box.current?.querySelector("input") ?? box.current)?.focus();
  }, []);
  const answer = (accept: boolean): void => {
    onAnswer();
    void act("tab.dialog", { tab, accept, ...(type === "prompt" && accept && { text }) });
  };
  return (
    <div class="page-dialog-veil">
      <div
        ref={box}
        class="page-dialog"
        role="dialog"
        tabIndex={-1}
        aria-labelledby={id}
        aria-describedby={`${id}-text`}
      >
        <Form class="stack" onSubmit={() => answer(true)}>
          <h2 id={id}>{isLeaving ? "Leave this page?" : "The page says"}</h2>
          <p id={`${id}-text`}>{isLeaving ? "Changes that were made may not be saved." : message}</p>
          {type === "prompt" && <Field label="Your answer" value={text} onInput={setText} />}
          <div class="buttons end">
            {type !== "alert" && (
              <button type="button" onClick={() => answer(false)}>
                {isLeaving ? "Stay" : "Cancel"}
              </button>
            )}
            <button type="submit" class="primary">
              {isLeaving ? "Leave" : "OK"}
            </button>
          </div>
        </Form>
      </div>
    </div>
  );
}
