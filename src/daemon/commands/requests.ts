import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { clip, quote, tail } from "../../core/text.js";
import { cardLines, wholeQuestion } from "../../owner/cards.js";
import type { Grant } from "../../owner/grants.js";
import { SCOPES } from "../../owner/requests.js";
import { type Command, type CommandContext, defineCommand } from "./define.js";

const id = z.string().trim().toLowerCase();

function preview(input: { id: string }, { parts }: CommandContext): string[] {
  return cardLines(parts.ownerRequests.get(input.id));
}

function grantLine({ id, kind, subject, project, grantedAt }: Grant): string {
  return `${id} ${kind} on ${tail(subject)}, in ${tail(project)}, since ${grantedAt.slice(0, 10)}`;
}

export const requestCommands: Command[] = [
  defineCommand({
    name: "requests",
    owners: false,
    input: z.object({ next: z.boolean().optional(), except: z.array(id).default([]) }),
    run({ next, except }, { parts }) {
      const waiting = parts.ownerRequests.list().filter((one) => !except.includes(one.id));
      const requests = next ? waiting.slice(0, 1) : waiting;
      return {
        json: requests.map((request) => ({ ...request, summary: wholeQuestion(request) })),
        lines: requests.length > 0 ? requests.flatMap(cardLines) : ["nothing waits for you"],
      };
    },
  }),
  defineCommand({
    name: "approve",
    owners: true,
    input: z.object({ id, scope: z.enum(SCOPES).optional(), withActions: z.boolean().optional() }),
    preview,
    async run(input, { parts: { ownerRequests, consent, tabs } }) {
      const scope = input.scope ?? ownerRequests.get(input.id).scopes[0] ?? "once";
      const { withActions } = input;
      if (withActions && (scope !== "task" || !consent.open(input.id)?.question.actions)) {
        const next = "Nothing was changed. Leave it out.";
        throw new Failure("bad_input", `--with-actions is for opening a sensitive site, with the scope task. ${next}`);
      }
      const { id, summary, tab, ...request } = ownerRequests.answer(input.id, {
        verdict: "approved",
        scope,
        withActions,
      });
      if (request.kind === "blocked_queue")
        return {
          json: { id, scope },
          lines: [`dismissed ${id}, a notice; the agent still waits.`, ...request.details],
        };
      const takeover = tabs.get(tab ?? "")?.takeover;
      if (takeover?.request === id) await takeover.over;
      const covered = withActions ? `${scope}, with actions` : scope;
      return { json: { id, scope, withActions }, lines: [`approved ${id} (${covered}): ${summary}`] };
    },
  }),
  defineCommand({
    name: "deny",
    owners: true,
    input: z.object({ id, note: z.string().optional() }),
    preview,
    run(input, { parts }) {
      const { id, summary } = parts.ownerRequests.answer(input.id, { verdict: "denied", note: input.note });
      return { json: { id, denied: true }, lines: [`denied ${id}: ${summary}`] };
    },
  }),
  defineCommand({
    name: "grants",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const grants = parts.grants.list();
      return { json: grants, lines: grants.length > 0 ? grants.map(grantLine) : ["nothing is approved for always"] };
    },
  }),
  defineCommand({
    name: "grants revoke",
    owners: true,
    input: z.object({ id }),
    run(input, { parts }) {
      const revoked = parts.grants.revoke(input.id);
      if (revoked.length > 0) return { json: revoked, lines: revoked.map((grant) => `revoked ${grantLine(grant)}`) };
      throw new Failure(
        "not_found",
        `there is no grant ${quote(clip(input.id, 20))}. Nothing was changed. See tabwarden grants.`,
      );
    },
  }),
];
