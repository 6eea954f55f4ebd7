import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const OWNER_KEY = "the owner's key";

/** The owner of a world, at the command line. `start` must come before the world's first call. */
export function ownerOf(world) {
  const owner = {
    cli: (args, options) => world.cli(args, { env: { ...world.env, TABWARDEN_OWNER_KEY: OWNER_KEY }, ...options }),
    /** The output of a command that must succeed. */
    async run(args, options) {
      const { status, stdout, stderr } = await owner.cli(args, options);
      expect(status, stdout + stderr).toBe(0);
      return stdout;
    },
    json: async (...args) => JSON.parse(await owner.run([...args, "--json"])),
    start: () => owner.run(["start"]),
    requests: () => owner.json("requests"),
    approve: (id, scope) => owner.run(["approve", id, ...(scope ? ["--scope", scope] : [])]),
    deny: (id) => owner.run(["deny", id]),
    setPolicy(yaml) {
      mkdirSync(world.home, { recursive: true, mode: 0o700 });
      // In one step, since the daemon may look at any moment.
      writeFileSync(join(world.home, "policy.new"), world.policyText(yaml));
      renameSync(join(world.home, "policy.new"), join(world.home, "policy.yaml"));
    },
  };
  return owner;
}
