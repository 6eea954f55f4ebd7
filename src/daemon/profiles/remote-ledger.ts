// What is ours on each remote machine, on disk, so that the next daemon clears up after one that died.
import * as z from "zod";
import type { Ledger } from "../../browser/remote/settings.js";
import type { Home } from "../../store/home.js";
import { VersionedFile } from "../../store/versioned.js";

const schema = z.object({
  profiles: z.array(
    z.object({
      name: z.string(),
      session: z.string().optional(),
      context: z.string().optional(),
      tabs: z.array(z.string()),
    }),
  ),
});

export function ledgerOf(home: Home, name: string): Ledger {
  const file = new VersionedFile(home.file("remote.json"), 1, schema, { expendable: true });
  const all = (): z.infer<typeof schema>["profiles"] => file.read()?.profiles ?? [];
  let held = all().find((one) => one.name === name) ?? { name, tabs: [] };
  return {
    read: () => held,
    note(change) {
      held = { ...held, ...change };
      try {
        file.write({ profiles: [...all().filter((one) => one.name !== name), held] });
      } catch (error) {
        // This daemon still knows, and a full disk must not keep it from closing tabs.
        console.error(error);
      }
    },
  };
}
