// DevTools over a WebSocket, to a machine that may fall silent or answer with anything.
import { once } from "node:events";
import { WebSocket } from "ws";
import { ignore } from "../core/deadline.js";
import type { Message, Transport } from "./transport.js";

const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;
const BEATS = 4;
/** Above every id that a connection will reach, and within the protocol's 32 bits. */
const HEARTBEAT: Message = { id: 2 ** 31 - 1, method: "Browser.getVersion" };

export interface SocketOptions {
  headers: Record<string, string>;
  /** The socket is closed once nothing has arrived for this long. */
  silenceMs: number;
  /** Gives up the handshake. */
  signal: AbortSignal;
}

export async function socketTransport(url: URL, { headers, silenceMs, signal }: SocketOptions): Promise<Transport> {
  const socket = new WebSocket(url, { headers, maxPayload: MAX_MESSAGE_BYTES, perMessageDeflate: false });
  const close = (): void => socket.terminate();
  let bytesRead = (): number => 0;
  // An error is reported once, as the close that follows it.
  socket.on("error", ignore);
  socket.once("upgrade", ({ socket: wire }) => {
    bytesRead = () => wire.bytesRead;
  });
  await once(socket, "open", { signal }).catch((error: unknown) => {
    close();
    throw error;
  });

  const send = (message: Message): void => {
    if (socket.bufferedAmount > MAX_UNSENT_BYTES) close();
    else socket.send(JSON.stringify(message));
  };
  // A proxy would answer a ping for a browser that is gone, so the beat is a command. Bytes count, since one large
  // message may take long.
  let heard = { bytes: 0, beatsAgo: 0 };
  const heartbeat = setInterval(() => {
    if (bytesRead() > heard.bytes) heard = { bytes: bytesRead(), beatsAgo: 0 };
    if (++heard.beatsAgo > BEATS) close();
    else send(HEARTBEAT);
  }, silenceMs / BEATS).unref();
  socket.once("close", () => clearInterval(heartbeat));

  return {
    send,
    close,
    listen(onMessage, onClose) {
      socket.once("close", onClose);
      socket.on("message", (data) => {
        try {
          onMessage(JSON.parse(String(data)) as Message);
        } catch {
          // What breaks the protocol ends this connection, and not the daemon.
          close();
        }
      });
    },
  };
}
