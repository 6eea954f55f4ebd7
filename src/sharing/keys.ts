// Keys that are handed to others. They are random and long, so a plain hash keeps them as well as a slow one would.
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

export function newKey(): string {
  return randomBytes(32).toString("base64url");
}

export function hashOf(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}

/** Takes the same time whichever entry matches, and however nearly. */
export function findByKey<T extends { hash: string }>(entries: Iterable<T>, key: string): T | undefined {
  const given = Buffer.from(hashOf(key));
  const matches = ({ hash }: T): boolean => hash.length === given.length && timingSafeEqual(Buffer.from(hash), given);
  return [...entries].filter(matches)[0];
}
