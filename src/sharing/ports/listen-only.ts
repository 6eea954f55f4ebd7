// A WebSocket for a guest who may only look: they hear the dev server, and what they send is dropped.
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocket, WebSocketServer } from "ws";

const HANDSHAKE_MS = 10_000;
const MAX_DROPPED_BYTES = 64 * 1024;
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;

export function listenOnly(request: IncomingMessage, socket: Duplex, head: Buffer, failed: (error: Error) => void) {
  const { headers, url } = request;
  const protocols = headers["sec-websocket-protocol"]?.split(/\s*,\s*/);
  const server = new WebSocket(`ws://${headers.host}${url}`, protocols, {
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith("sec-websocket-"))),
    handshakeTimeout: HANDSHAKE_MS,
    maxPayload: MAX_UNSENT_BYTES,
  });
  server.on("error", failed);
  socket.once("close", () => server.terminate());
  server.once("open", () => {
    server.off("error", failed).on("error", () => socket.destroy());
    const handleProtocols = () => server.protocol || false;
    const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_DROPPED_BYTES, handleProtocols });
    sockets.handleUpgrade(request, socket, head, (guest) => {
      guest.on("error", () => guest.terminate());
      server.once("close", () => guest.close());
      server.on("message", (data, binary) =>
        guest.bufferedAmount > MAX_UNSENT_BYTES ? guest.terminate() : guest.send(data, { binary }),
      );
    });
  });
}
