import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import * as z from "zod";
import { ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";

const schema = z.object({ salt: z.base64(), hash: z.base64() });
const HASH_BYTES = 32;
const MAX_WAITING = 10;

/** How long the `nth` wrong key in a row holds up its answer, and every attempt behind it. */
export function penaltyMs(nth: number): number {
  return Math.min(250 * 2 ** (nth - 1), 8000);
}

function hashOf(key: string, salt: Buffer): Promise<Buffer> {
  return promisify<string, Buffer, number, Buffer>(scrypt)(key.normalize("NFC"), salt, HASH_BYTES);
}

/** The owner's key, of which only a salted hash is kept. */
export class OwnerKey {
  readonly #file: VersionedFile<z.infer<typeof schema>>;
  #lastAttempt: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #wrongInARow = 0;

  constructor(home: Home) {
    this.#file = new VersionedFile(home.file("owner.json"), 1, schema);
  }

  get isSet(): boolean {
    return this.#file.read() !== undefined;
  }

  async set(key: string): Promise<void> {
    const salt = randomBytes(16);
    this.#file.write({ salt: salt.toString("base64"), hash: (await hashOf(key, salt)).toString("base64") });
  }

  /** Attempts take turns, so that guessing gains nothing from many connections. */
  async matches(key: string): Promise<boolean> {
    if (this.#waiting >= MAX_WAITING)
      throw new Failure("queue_full", "many keys are being tried at once. Nothing was changed. Try again in a minute.");
    this.#waiting++;
    const attempt = this.#lastAttempt.then(async () => {
      const right = await this.#isKey(key);
      this.#wrongInARow = right ? 0 : this.#wrongInARow + 1;
      if (!right) await sleep(penaltyMs(this.#wrongInARow));
      return right;
    });
    this.#lastAttempt = attempt.catch(ignore);
    return attempt.finally(() => this.#waiting--);
  }

  async #isKey(key: string): Promise<boolean> {
    const stored = this.#file.read();
    if (!stored) return false;
    const expected = Buffer.from(stored.hash, "base64");
    const given = await hashOf(key, Buffer.from(stored.salt, "base64"));
    return expected.length === given.length && timingSafeEqual(expected, given);
  }
}
