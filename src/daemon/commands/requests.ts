import * as z from "zod";
import { type OwnerRequest, SCOPES } from "../../owner/requests.js";
import { type Command, defineCommand } from "./define.js";

const id = z.string().trim().toLowerCase();

function card({ id, summary, details }: OwnerRequest): string[] {
  return [`${id} ${summary}`, ...details.map((line) => `    ${line}`)];
}

export const requestCommands: Command[] = [
  defineCommand({
    name: "requests",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const requests = parts.ownerRequests.list();
      return { json: requests, lines: requests.length > 0 ? requests.flatMap(card) : ["nothing waits for you"] };
    },
  }),
  defineCommand({
    name: "approve",
    owners: true,
    input: z.object({ id, scope: z.enum(SCOPES).optional() }),
    run(input, { parts: { ownerRequests } }) {
      const scope = input.scope ?? ownerRequests.list().find((one) => one.id === input.id)?.scopes[0] ?? "once";
      const { id, summary } = ownerRequests.answer(input.id, { verdict: "approved", scope });
      return { json: { id, scope }, lines: [`approved ${id} (${scope}): ${summary}`] };
    },
  }),
  defineCommand({
    name: "deny",
    owners: true,
    input: z.object({ id, note: z.string().optional() }),
    run(input, { parts }) {
      const { id, summary } = parts.ownerRequests.answer(input.id, { verdict: "denied", note: input.note });
      return { json: { id }, lines: [`denied ${id}: ${summary}`] };
    },
  }),
];
