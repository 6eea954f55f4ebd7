import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { tail } from "../../core/text.js";
import type { PolicyReport } from "../../owner/policies.js";
import { describeTool } from "../../policy/public-tools.js";
import { normalizeUrl, originOf } from "../../policy/urls.js";
import { type Command, defineCommand } from "./define.js";

export function remarks({ problems, warnings, untrusted }: PolicyReport): string[] {
  return [
    ...problems.map((problem) => `error: ${tail(problem)}`),
    ...warnings.map((warning) => `warning: ${tail(warning)}`),
    ...untrusted.map((change) => `waits for tabwarden trust: ${change}`),
  ];
}

function accepted(project: string, { untrusted }: PolicyReport): string[] {
  return [
    `trusting ${tail(project)} lets agents that name it with --project use its files`,
    ...(untrusted.length > 0 ? ["and accepts what its policy files loosen:"] : ["its policy files loosen nothing"]),
    ...untrusted.map((change) => `  ${change}`),
  ];
}

export const policyCommands: Command[] = [
  defineCommand({
    name: "policy check",
    owners: false,
    input: z.object({ url: z.string() }),
    run(input, { parts, project, profile }) {
      const url = normalizeUrl(input.url);
      const rules = parts.policies.of(project, profile);
      const report = parts.policies.report(project);
      const judged = rules.judge(url);
      const grant =
        judged.verdict === "ask" &&
        judged.sensitive === undefined &&
        parts.grants
          .list()
          .find((one) => one.project === project && one.kind === "open" && one.subject === originOf(url));
      const { verdict, rule } = grant ? { verdict: "allow", rule: `grant ${grant.id} (always)` } : judged;
      const publicTool = rules.publicTool(url);
      return {
        json: { verdict, rule, sensitive: judged.sensitive, publicTool, ...report },
        lines: [`${verdict} (${tail(rule)})`, ...(publicTool ? [describeTool(publicTool)] : []), ...remarks(report)],
        status: report.problems.length > 0 ? 1 : 0,
      };
    },
  }),
  defineCommand({
    name: "trust check",
    owners: false,
    input: z.object({}),
    run(_, { parts, project }) {
      const report = parts.policies.report(project);
      return { json: report, lines: accepted(project, report) };
    },
  }),
  defineCommand({
    name: "trust",
    owners: true,
    // What `trust check` gave: an agent may edit the files while the owner reads that.
    input: z.object({ shown: z.array(z.string()) }),
    preview: ({ shown }) => shown,
    run({ shown }, { parts: { policies }, project }) {
      const report = policies.report(project);
      if (shown.join("\n") !== accepted(project, report).join("\n"))
        throw new Failure("denied", "the files have changed since they were shown. Nothing was trusted. Run it again.");
      policies.trust(project);
      return { json: { project, accepted: report.untrusted }, lines: [...shown, "trusted, as the files now stand"] };
    },
  }),
];
