import * as z from "zod";
import { describeTunnel } from "../../core/tunnel-state.js";
import type { Token } from "../../store/tokens.js";
import { checkUsable } from "../profiles/names.js";
import { reachOptions } from "../sharing/options.js";
import { type Command, defineCommand } from "./define.js";

const named = z.object({ name: z.string().trim() });

function line({ name, project, profile, createdAt }: Omit<Token, "hash">): string {
  return `${name}: project ${project}, profile ${profile}, made ${createdAt.slice(0, 10)}`;
}

export const servingCommands: Command[] = [
  defineCommand({
    name: "serve",
    owners: true,
    input: reachOptions.extend({ stop: z.boolean().default(false) }),
    async run({ stop, ...options }, { parts }) {
      if (stop) {
        const stopped = await parts.serving.stop();
        return { json: { stopped }, lines: [stopped ? "stopped serving" : "not serving"] };
      }
      const url = `${await parts.serving.start(options)}/mcp`;
      const next =
        parts.remoteAgents.tokens.length > 0 ? [] : ["next: tabwarden token create NAME, in the agent's project"];
      const { status } = parts.serving;
      const tunnel = status?.tunnel ? [describeTunnel(status.tunnel)] : [];
      return { json: { ...status, url }, lines: [`serving MCP at ${url}`, ...tunnel, ...next] };
    },
  }),
  defineCommand({
    name: "token create",
    owners: true,
    input: named,
    preview: (_, { project, profile }) => [`Its holder will use the profile ${profile}, in the project ${project}.`],
    run({ name }, { parts, project, profile }) {
      checkUsable(profile, parts.config.get());
      const token = parts.remoteAgents.create(name, project, profile);
      const url = parts.serving.status?.url;
      return {
        json: { token, name, project, profile },
        lines: [
          token,
          `made the token ${name}, for the project ${project} and the profile ${profile}; it is shown only now`,
          url ? `send it to ${url} as Authorization: Bearer` : "next: tabwarden serve --listen 127.0.0.1:8931",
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
