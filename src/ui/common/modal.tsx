import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./icons.js";

interface ModalProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Modal({ title, wide, onClose, children }: ModalProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={wide ? "modal wide" : "modal"} aria-labelledby={id} closedby="any" onClose={onClose}>
      <div class="modal-head">
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface ConfirmProps {
  /** On both buttons. */
  verb: string;
  /** What it is done to, where the verb does not say. */
  subject?: string;
  consequence: string;
  onConfirm(): unknown;
}

/** A button for what cannot be undone. */
export function ConfirmButton({ verb, subject, consequence, onConfirm }: ConfirmProps): VNode {
  const [isAsking, setAsking] = useState(false);
  const label = subject ? `${verb} ${subject}` : verb;
  const close = (): void => setAsking(false);
  const confirm = (): void => {
    close();
    onConfirm();
  };
  return (
    <>
      <button type="button" aria-label={label} onClick={() => setAsking(true)}>
        {verb}
      </button>
      {isAsking && (
        <Modal title={`${label}?`} onClose={close}>
          <p class="muted">{consequence}</p>
          <div class="buttons end">
            <button type="button" onClick={close}>
              Cancel
            </button>
            <button type="button" class="danger" onClick={confirm}>
              {verb}
            </button>
          </div>
        </Modal>
      )}
    </>
  );
}
