// The dashboard's socket as its page uses it, without the page.
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { WebSocket } from "ws";
import type { ActionName, Asked, ToPage } from "../../src/dashboard/table.js";
import type { Frame } from "../../src/dashboard/views.js";

export class Viewer {
  frames = 0;
  onFrame: (frame: Frame) => void = () => {};
  readonly #waiting = new Map<number, (error: string | undefined) => void>();
  #lastId = 0;

  private constructor(readonly socket: WebSocket) {}

  /** Spends a one-time address. Each frame is then reported as shown at once. */
  static async open(address: string): Promise<Viewer> {
    const { origin, host, port, hash } = new URL(address);
    const keys = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const publicKey = keys.publicKey.export({ format: "der", type: "spki" }).toString("base64");
    const body = JSON.stringify({ code: /code=(.*)/.exec(hash)?.[1], publicKey });
    const { ok, status } = await fetch(`${origin}/session`, { method: "POST", headers: { origin }, body });
    if (!ok) throw new Error(`the dashboard answered ${status}`);

    const socket = new WebSocket(`ws://${host}/socket`, { origin });
    const { challenge } = JSON.parse(String((await once(socket, "message"))[0])) as { challenge: string };
    const signature = sign("sha256", Buffer.from(`${port} ${challenge}`), {
      key: keys.privateKey,
      dsaEncoding: "ieee-p1363",
    });
    socket.send(JSON.stringify({ publicKey, signature: signature.toString("base64") }));
    await once(socket, "message");
    const viewer = new Viewer(socket);
    socket.on("message", (text) => viewer.#receive(JSON.parse(String(text)) as ToPage));
    return viewer;
  }

  ask<A extends ActionName>(action: A, input: Asked<A>): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, (error) => (error ? reject(new Error(error)) : resolve()));
      this.socket.send(JSON.stringify({ id: this.#lastId, action, input }));
    });
  }

  async close(): Promise<void> {
    this.socket.close();
    await once(this.socket, "close");
  }

  #receive(message: ToPage): void {
    if ("id" in message) {
      this.#waiting.get(message.id)?.("error" in message ? message.error : undefined);
      this.#waiting.delete(message.id);
    } else if ("event" in message && message.event === "frame") {
      this.frames++;
      this.onFrame(message.data);
      void this.ask("frame.shown", { tab: message.data.tab });
    }
  }
}
