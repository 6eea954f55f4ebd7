import * as z from "zod";
import type { Home } from "./home.js";
import { VersionedFile } from "./versioned.js";

const token = z.object({
  name: z.string(),
  hash: z.string(),
  project: z.string(),
  profile: z.string(),
  createdAt: z.string(),
});
const schema = z.object({ tokens: z.array(token) });

export type Token = z.infer<typeof token>;
export type TokensFile = VersionedFile<z.infer<typeof schema>>;

/** Remote agents' tokens, of which only hashes are kept. */
export function tokensFile(home: Home): TokensFile {
  return new VersionedFile(home.file("tokens.json"), 1, schema);
}
