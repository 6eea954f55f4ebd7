import * as z from "zod";
import { quote } from "../../core/text.js";
import { describeTunnel } from "../../core/tunnel-state.js";
import type { Token } from "../../store/tokens.js";
import type { Parts } from "../parts.js";
import { checkUsable } from "../profiles/names.js";
import { reachOptions } from "../sharing/options.js";
import { type Command, defineCommand } from "./define.js";

const named = z.object({ name: z.string().trim() });

function line({ name, project, profile, createdAt }: Omit<Token, "hash">): string {
  return `${name}: project ${project}, profile ${profile}, made ${createdAt.slice(0, 10)}`;
}

/** The guests and open invitations whose address no longer leads here. */
function strandedBy({ guests, serving }: Parts): { json: { stranded?: string[] }; lines: string[] } {
  const lost = [...guests.all(), ...guests.invitations()].filter(({ origin }) => !serving.answersAt(origin));
  if (lost.length === 0) return { json: {}, lines: [] };
  const lines = lost.map((one) => {
    const who = `${"hash" in one ? "the invitation" : "the guest"} ${one.id}${one.name ? ` ${quote(one.name)}` : ""}`;
    return `note: ${who} is cut off, since ${one.origin} no longer leads here`;
  });
  const next = "Serve at that address again, or remove them (tabwarden guests remove) and invite them anew.";
  return { json: { stranded: lost.map(({ id }) => id) }, lines: [...lines, next] };
}

export const servingCommands: Command[] = [
  defineCommand({
    name: "serve",
    owners: true,
    input: reachOptions.extend({
      listen: reachOptions.shape.listen.unwrap().optional(),
      stop: z.boolean().default(false),
    }),
    async run({ stop, shell, ...options }, { parts }) {
      if (stop) {
        const stopped = await parts.serving.stop();
        const { json, lines } = strandedBy(parts);
        return { json: { stopped, ...json }, lines: [stopped ? "stopped serving" : "not serving", ...lines] };
      }
      const isPlain = Object.values(options).every((value) => value === undefined);
      const origin = isPlain ? parts.serving.origin() : parts.serving.start(reachOptions.parse({ ...options, shell }));
      const url = `${await origin}/mcp`;
      const { json, lines } = strandedBy(parts);
      const next =
        parts.remoteAgents.tokens.length > 0 ? [] : ["next: tabwarden token create NAME, in the agent's project"];
      const { status } = parts.serving;
      const tunnel = status?.tunnel ? [describeTunnel(status.tunnel)] : [];
      return { json: { ...status, url, ...json }, lines: [`serving MCP at ${url}`, ...tunnel, ...lines, ...next] };
    },
  }),
  defineCommand({
    name: "token create",
    owners: true,
    input: named,
    preview: (_, { project, profile }) => [`Its holder will use the profile ${profile}, in the project ${project}.`],
    run({ name }, { parts, project, profile }) {
      checkUsable(profile, parts.config.get());
      parts.profileChoice.refuseVisit(profile);
      const note = parts.profileChoice.doubt(profile);
      const token = parts.remoteAgents.create(name, project, profile);
      const url = parts.serving.status?.url;
      return {
        json: { token, name, project, profile, note },
        lines: [
          token,
          `made the token ${name}, for the project ${project} and the profile ${profile}; it is shown only now`,
          url ? `send it to ${url} as Authorization: Bearer` : "next: tabwarden serve --listen 127.0.0.1:8931",
          ...(note ? [note] : []),
        ],
      };
    },
  }),
  defineCommand({
    name: "token list",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const tokens = parts.remoteAgents.tokens.map(({ hash: _hash, ...shown }) => shown);
      return { json: tokens, lines: tokens.length > 0 ? tokens.map(line) : ["no tokens"] };
    },
  }),
  defineCommand({
    name: "token revoke",
    owners: true,
    input: named,
    async run({ name }, { parts }) {
      await parts.remoteAgents.revoke(name);
      return { json: { name }, lines: [`revoked ${name}, and ended its tasks`] };
    },
  }),
];
