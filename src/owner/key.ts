import { randomBytes, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import * as z from "zod";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";

const schema = z.object({ salt: z.base64(), hash: z.base64() });
const HASH_BYTES = 32;

function hashOf(key: string, salt: Buffer): Promise<Buffer> {
  return promisify<string, Buffer, number, Buffer>(scrypt)(key.normalize("NFC"), salt, HASH_BYTES);
}

/** The owner's key, of which only a salted hash is kept. */
export class OwnerKey {
  readonly #file: VersionedFile<z.infer<typeof schema>>;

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

  async matches(key: string): Promise<boolean> {
    const stored = this.#file.read();
    if (!stored) return false;
    const expected = Buffer.from(stored.hash, "base64");
    const given = await hashOf(key, Buffer.from(stored.salt, "base64"));
    return expected.length === given.length && timingSafeEqual(expected, given);
  }
}
