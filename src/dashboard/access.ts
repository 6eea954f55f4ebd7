// Who may use the dashboard. A one-time code enrols a key that the page made; from then on the page signs a challenge
// at each connection. So no credential ever travels, not even to a program that takes the port while the daemon is down.
import { createPublicKey, randomBytes, verify } from "node:crypto";
import * as z from "zod";
import { setBounded } from "../core/bounded.js";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";
import type { OwnRole } from "./table.js";

export const CODE_MS = 10 * 60_000;
const UNUSED_MS = 7 * 86_400_000;
const MAX_CODES = 50;
const MAX_SESSIONS = 50;

const schema = z.object({
  port: z.int().min(1).max(65_535).optional(),
  /** A page was connected when this was written, and will be trying to come back. */
  watched: z.boolean(),
  sessions: z.array(z.object({ publicKey: z.string(), role: z.enum(["visitor", "owner"]), usedAt: z.number() })),
});

type State = z.infer<typeof schema>;

export function isSigned(publicKey: string, text: string, signature: string): boolean {
  try {
    const key = createPublicKey({ key: Buffer.from(publicKey, "base64"), format: "der", type: "spki" });
    return verify("sha256", Buffer.from(text), { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64"));
  } catch {
    return false;
  }
}

export class Access {
  readonly #file: VersionedFile<State>;
  readonly #codes = new Map<string, { role: OwnRole; madeAt: number }>();
  #state: State;

  constructor(home: Home, name: "dashboard.json" | "panel.json" = "dashboard.json") {
    this.#file = new VersionedFile(home.file(name), 1, schema, { expendable: true });
    this.#state = this.#file.read() ?? { watched: false, sessions: [] };
  }

  get port(): number | undefined {
    return this.#state.port;
  }

  /** A page's key belongs to its origin, so a new port ends every session. */
  set port(port: number) {
    if (port !== this.port) this.#change({ port, sessions: [] });
  }

  get watched(): boolean {
    return this.#state.watched;
  }

  set watched(watched: boolean) {
    if (watched !== this.watched) this.#change({ watched });
  }

  newCode(role: OwnRole): string {
    const code = randomBytes(24).toString("base64url");
    setBounded(this.#codes, code, { role, madeAt: Date.now() }, MAX_CODES);
    return code;
  }

  /** Spends a code. Returns whether it was good. */
  enrol(code: string, publicKey: string): boolean {
    const made = this.#codes.get(code);
    this.#codes.delete(code);
    if (!made || Date.now() - made.madeAt > CODE_MS) return false;
    this.grant(publicKey, this.#roleOf(publicKey) === "owner" ? "owner" : made.role);
    return true;
  }

  /** The role of the page that signed this challenge, if it has one. */
  admit(challenge: string, publicKey: string, signature: string): OwnRole | undefined {
    const role = this.#roleOf(publicKey);
    if (!role || !isSigned(publicKey, challenge, signature)) return undefined;
    this.grant(publicKey, role);
    return role;
  }

  grant(publicKey: string, role: OwnRole): void {
    const others = this.#state.sessions.filter((one) => one.publicKey !== publicKey);
    this.#change({ sessions: [...others, { publicKey, role, usedAt: Date.now() }].slice(-MAX_SESSIONS) });
  }

  revoke(publicKey: string): void {
    this.#change({ sessions: this.#state.sessions.filter((one) => one.publicKey !== publicKey) });
  }

  revokeAll(): void {
    this.#codes.clear();
    if (this.#state.sessions.length > 0) this.#change({ sessions: [] });
  }

  #roleOf(publicKey: string): OwnRole | undefined {
    return this.#state.sessions.find((one) => one.publicKey === publicKey && Date.now() - one.usedAt < UNUSED_MS)?.role;
  }

  #change(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    this.#file.write(this.#state);
  }
}
