// The side panel's door to the dashboard. Whoever can read the home can pose as the extension, so coming through it
// proves no more than reaching the socket does: where the home has a key, a page is a visitor until that is typed.
import { randomBytes } from "node:crypto";
import * as z from "zod";
import { PANEL_AUDIENCE } from "../../core/extension.js";
import { isSigned } from "../../dashboard/access.js";
import type { Role } from "../../dashboard/table.js";
import { type Handlers, Viewer } from "../../dashboard/viewer.js";
import type { Parts } from "../parts.js";
import { PanelSocket } from "./socket.js";

/** There is one for each window that shows it. */
const MAX_PAGES = 32;
const MAX_MESSAGE_CHARACTERS = 1024 * 1024;
const HANDSHAKE_MS = 10_000;

const proof = z.object({ publicKey: z.base64().max(200), signature: z.string() });

export class Panels {
  readonly #sockets = new Map<number, PanelSocket>();
  #handlers: Promise<Partial<Handlers>> | undefined;

  constructor(readonly parts: Parts) {
    const { extension } = parts.profiles;
    extension.on("panel.opened", (id, tabId) => this.#opened(id, tabId));
    extension.on("panel.said", (id, text) => {
      const socket = this.#sockets.get(id);
      if (text.length > MAX_MESSAGE_CHARACTERS) socket?.terminate();
      else socket?.emit("message", text);
    });
    extension.on("panel.closed", (id) => this.#sockets.get(id)?.closed());
    extension.on("disconnected", () => {
      for (const socket of this.#sockets.values()) socket.closed();
    });
  }

  #opened(id: number, tabId: number | null): void {
    const { extension, own } = this.parts.profiles;
    this.#sockets.get(id)?.closed();
    const socket = new PanelSocket(extension, id);
    // The browser lets an extension debug its own pages, so a tab keeps its agent when it goes to this one.
    if (tabId !== null && (own?.isAgents(tabId) || own?.pageOf(tabId))) socket.terminate("agent's tab");
    else if (this.#sockets.size >= MAX_PAGES) socket.terminate("too many");
    else {
      this.#sockets.set(id, socket);
      socket.once("close", () => this.#sockets.delete(id));
      this.#greet(socket).catch((error: unknown) => {
        console.error(error);
        socket.terminate();
      });
    }
  }

  async #greet(socket: PanelSocket): Promise<void> {
    this.#handlers ??= import("../dashboard/handlers.js").then(({ handlersOf }) => handlersOf(this.parts));
    const handlers = await this.#handlers;
    const challenge = randomBytes(24).toString("base64url");
    const patience = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
    socket.once("message", (text: string) => {
      const admitted = this.#admit(`${PANEL_AUDIENCE} ${challenge}`, text);
      if (!admitted) return socket.terminate();
      clearTimeout(patience);
      this.parts.dashboard.join(new Viewer(socket, admitted.publicKey, admitted.role, handlers));
    });
    socket.send(JSON.stringify({ challenge }));
  }

  #admit(challenge: string, answer: string): { publicKey: string; role: Role } | undefined {
    const { dashboard, ownerKey } = this.parts;
    try {
      const { publicKey, signature } = proof.parse(JSON.parse(answer));
      // A visitor signs too, or it would become the owner along with the page whose public key it gave.
      if (!isSigned(publicKey, challenge, signature)) return undefined;
      if (!ownerKey.isSet) return { publicKey, role: "owner" };
      return { publicKey, role: dashboard.panelAccess.admit(challenge, publicKey, signature) ?? "visitor" };
    } catch {
      return undefined;
    }
  }
}
