import { isDeepStrictEqual } from "node:util";

export function expectShown(reply: string, wanted: string): void {
  if (!reply.includes(wanted)) throw new Error(`the reply does not show "${wanted}":\n${reply.slice(0, 1000)}`);
}

export function expectEqual(what: string, found: unknown, wanted: unknown): void {
  if (isDeepStrictEqual(found, wanted)) return;
  throw new Error(`${what}: expected ${JSON.stringify(wanted)}, found ${JSON.stringify(found)}`);
}
