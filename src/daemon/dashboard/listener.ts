// The owner's page, on loopback and under loopback's names alone.
import { PageSite } from "../../dashboard/server.js";
import { Viewer } from "../../dashboard/viewer.js";
import { Refusal } from "../../sharing/http.js";
import { type Arrival, Listener } from "../../sharing/listener.js";
import type { Parts } from "../parts.js";
import { handlersOf } from "./handlers.js";

export function dashboardListener(parts: Parts): Listener {
  const { dashboard } = parts;
  const handlers = handlersOf(parts);
  const page = new PageSite({
    folder: "ui",
    enrol: (code, publicKey) => dashboard.access.enrol(code, publicKey),
    admit(challenge, publicKey, signature, socket) {
      const role = dashboard.access.admit(challenge, publicKey, signature);
      if (role) dashboard.join(new Viewer(socket, publicKey, role, handlers));
      return role !== undefined;
    },
  });
  const direct = (arrival: Arrival): Arrival => {
    if (["127.0.0.1", "localhost"].some((host) => arrival.origin === `http://${host}:${listener.port}`)) return arrival;
    throw new Refusal(403);
  };
  const listener = new Listener({
    request: (arrival, response) => page.request(direct(arrival), response),
    upgrade: (arrival, socket, head) => page.upgrade(direct(arrival), socket, head),
  });
  return listener;
}
