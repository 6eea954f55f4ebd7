import * as z from "zod";
import type { Home } from "./home.js";
import { VersionedFile } from "./versioned.js";

export const SECRET_KINDS = ["text", "totp", "basic"] as const;

const secret = z.object({
  name: z.string(),
  kind: z.enum(SECRET_KINDS),
  domains: z.array(z.string()),
  /** Absent if the keychain has it. */
  value: z.string().optional(),
});

export type StoredSecret = z.output<typeof secret>;

export function secretsFile(home: Home): VersionedFile<{ secrets: StoredSecret[] }> {
  return new VersionedFile(home.file("secrets.json"), 1, z.object({ secrets: z.array(secret) }));
}
