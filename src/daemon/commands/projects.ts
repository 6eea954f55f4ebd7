import * as z from "zod";
import { Deadline } from "../../core/deadline.js";
import { count } from "../../core/text.js";
import { OUTCOMES } from "../../store/project-run.js";
import type { CommandOutcome } from "../../wire/messages.js";
import { fatesOf } from "../borrow/account.js";
import type { Halt, Project } from "../projects/project.js";
import { reportLines, reportOf, stateLines, statusLines, statusOf } from "../projects/report.js";
import { refreshInventory } from "../tabs/inventory.js";
import { type Command, type CommandContext, defineCommand } from "./define.js";

async function observed({ parts, project }: CommandContext): Promise<Project> {
  parts.config.get();
  await refreshInventory(parts, project);
  return parts.projects.of(project);
}

function change(
  { parts, project: root }: CommandContext,
  work: (project: Project) => Promise<CommandOutcome>,
): Promise<CommandOutcome> {
  const project = parts.projects.of(root);
  return project.changes.run(new Deadline(), () => work(project));
}

function halted(project: Project, { scheduleStopped, leasesReleased, closed, kept, returned }: Halt): CommandOutcome {
  const status = statusOf(project);
  const unfinished = project.parts.checkpoints.unfinished(project.root);
  const unverified = !scheduleStopped && status.monitoring.schedule !== null;
  const lines = [
    ...(status.monitoring.schedule && scheduleStopped ? ["the schedule is stopped, and its receipt is gone"] : []),
    ...(unverified ? ["no check will run, but the schedule's receipt could not be removed; see the home's disk"] : []),
    `released ${leasesReleased.join(", ") || "no leases"}; closed ${closed.join(", ") || "no tabs"}`,
    ...fatesOf(returned),
    `${count(unfinished.length, "unfinished tab")}; tabwarden project report has the checkpoints`,
    ...stateLines(project, status),
  ];
  const json = {
    ...status,
    scheduleStopped: !unverified,
    released: leasesReleased,
    closed,
    kept,
    returned,
    unfinished,
  };
  return { json, lines, status: unverified || status.unresolved ? 1 : 0 };
}

export const projectCommands: Command[] = [
  defineCommand({
    name: "project status",
    owners: false,
    input: z.object({}),
    async run(_, context) {
      const project = await observed(context);
      const status = statusOf(project);
      return { json: status, lines: statusLines(project, status) };
    },
  }),
  defineCommand({
    name: "project report",
    owners: false,
    input: z.object({}),
    async run(_, context) {
      const project = await observed(context);
      const report = reportOf(project);
      return { json: report, lines: reportLines(project, report) };
    },
  }),
  defineCommand({
    name: "project pause",
    owners: false,
    audited: true,
    input: z.object({}),
    run: (_, context) => change(context, async (project) => halted(project, await project.pause())),
  }),
  defineCommand({
    name: "project end",
    owners: false,
    audited: true,
    input: z.object({ outcome: z.enum(OUTCOMES).default("done") }),
    run: ({ outcome }, context) => change(context, async (project) => halted(project, await project.end(outcome))),
  }),
  defineCommand({
    name: "project resume",
    owners: false,
    audited: true,
    input: z.object({}),
    run: (_, context) =>
      change(context, async (project) => {
        context.parts.config.get();
        project.resume();
        const status = statusOf(project);
        return { json: status, lines: stateLines(project, status) };
      }),
  }),
];
