import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DialogView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { Field, Form } from "../common/parts.js";

/** One this long may scroll, which the keyboard has to reach. */
const LONG_MESSAGE = 100;

interface Props {
  tab: string;
  dialog: DialogView;
  mayAnswer: boolean;
  onAnswer(): void;
}

/** An alert, confirm or prompt of the page, which no frame shows. */
export function PageDialog({ tab, dialog, mayAnswer, onAnswer }: Props): VNode {
  const { type, message, defaultText } = dialog;
  const [text, setText] = useState(defaultText);
  const box = useRef<HTMLDivElement>(null);
  const id = useId();
  const isLeaving = type === "beforeunload";
  useLayoutEffect(() => {
    const field = box.current?.querySelector("input");
    field?.setSelectionRange(0, defaultText.length);
    // Only from the page's own keyboard, and onto no button: a key that was meant for the page must not answer.
    if (document.activeElement?.matches(".keys")) (field ?? box.current)?.focus();
  }, []);
  const answer = (accept: boolean): void => {
    if (!mayAnswer) return;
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
        onKeyDown={(event) => event.key === "Escape" && answer(false)}
      >
        <Form class="stack" onSubmit={() => answer(true)}>
          <h2 id={id}>{isLeaving ? "Leave this page?" : "The page says"}</h2>
          <p id={`${id}-text`} class="page-dialog-text" tabIndex={message.length > LONG_MESSAGE ? 0 : undefined}>
            {isLeaving ? "Changes that were made may not be saved." : message}
          </p>
          {mayAnswer && type === "prompt" && <Field label="Your answer" value={text} onInput={setText} />}
          {mayAnswer && (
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
          )}
        </Form>
      </div>
    </div>
  );
}
