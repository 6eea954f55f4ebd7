import * as z from "zod";
import type { SecretInfo } from "../../owner/secrets.js";
import { MIN_FREE_LENGTH } from "../../policy/known-values.js";
import { SECRET_KINDS } from "../../store/secrets-file.js";
import { type Command, defineCommand } from "./define.js";

const name = z.string().trim();

function line({ name, kind, domains, store }: SecretInfo): string {
  return `${name} (${kind}) for ${domains.join(", ")}, in the ${store}`;
}

export const secretCommands: Command[] = [
  defineCommand({
    name: "secret set",
    owners: true,
    input: z.object({
      name,
      domains: z.array(z.string()).min(1).max(50),
      kind: z.enum(SECRET_KINDS),
      value: z.string(),
    }),
    async run(input, { parts }) {
      const { secret, problem = "it did not keep the value" } = await parts.secrets.set(input);
      const lines = [
        `stored ${line(secret)}`,
        secret.store === "file" &&
          `note: no keychain (${problem}), so ${parts.home.file("secrets.json")} has it, unencrypted`,
        input.value.length < MIN_FREE_LENGTH &&
          "note: a value this short is masked in its field, but not within other text",
        secret.kind !== "basic" && `agents type it as {{secret:${secret.name}}}`,
      ];
      return { json: secret, lines: lines.filter((one) => one !== false) };
    },
  }),
  defineCommand({
    name: "secret list",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const secrets = parts.secrets.list();
      return { json: secrets, lines: secrets.length > 0 ? secrets.map(line) : ["no secrets"] };
    },
  }),
  defineCommand({
    name: "secret remove",
    owners: true,
    input: z.object({ name }),
    async run(input, { parts }) {
      await parts.secrets.remove(input.name);
      return { json: input, lines: [`removed ${input.name}`] };
    },
  }),
];
