import type { Readable, Writable } from "node:stream";
import { ignore } from "../core/deadline.js";
import { splitMessages } from "../core/framing.js";

export interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export interface Transport {
  send(message: Message): void;
  listen(onMessage: (message: Message) => void, onClose: () => void): void;
  close(): void;
}

const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;

/** Chromium's `--remote-debugging-pipe`: JSON messages, each ended by a zero byte. */
export function pipeTransport(toBrowser: Writable, fromBrowser: Readable): Transport {
  // A broken pipe is reported once, as the reading side's close.
  toBrowser.on("error", ignore);
  fromBrowser.on("error", ignore);
  return {
    send: (message) => void toBrowser.write(`${JSON.stringify(message)}\0`),
    listen(onMessage, onClose) {
      const oversized = (start: string): void => {
        const id = /^\{"id":(\d+)/.exec(start)?.[1];
        if (id) onMessage({ id: Number(id), error: { message: "the answer is over 256 MB" } });
      };
      const message = (text: string): void => onMessage(JSON.parse(text) as Message);
      fromBrowser.on("data", splitMessages(0, MAX_MESSAGE_BYTES, { message, oversized }));
      fromBrowser.once("close", onClose);
    },
    close() {
      toBrowser.destroy();
      fromBrowser.destroy();
    },
  };
}
