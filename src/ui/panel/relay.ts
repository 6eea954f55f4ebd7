// The link's way to the daemon from the side panel: through the extension's worker.
import { PANEL_AUDIENCE, type ToPanel, type Trouble } from "../../core/extension.js";
import { Cell } from "../common/cell.js";
import type { Transport } from "../transport.js";

/** A daemon of another protocol leaves the panel unanswered. */
const GREETING_MS = 5000;

/** Why the last attempt failed, where that is known. */
export const trouble = new Cell<Trouble | undefined>(undefined);

export const relay: Transport = {
  audience: PANEL_AUDIENCE,
  open(onText, onClose) {
    const port = chrome.runtime.connect();
    let isOpen = true;
    const close = (): void => {
      if (!isOpen) return;
      isOpen = false;
      clearTimeout(patience);
      port.disconnect();
      onClose();
    };
    const patience = setTimeout(() => {
      trouble.set("no answer");
      close();
    }, GREETING_MS);
    port.onMessage.addListener((message: ToPanel) => {
      clearTimeout(patience);
      trouble.set("trouble" in message ? message.trouble : undefined);
      if ("text" in message) onText(message.text);
    });
    port.onDisconnect.addListener(() => {
      // Unread, it would be listed as an error of the extension.
      void chrome.runtime.lastError;
      close();
    });
    return { send: (text) => isOpen && port.postMessage(text), close };
  },
};
