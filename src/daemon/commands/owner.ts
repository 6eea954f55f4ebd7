import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { PausedAgent } from "../owner/paused-agents.js";
import { type Command, type CommandContext, defineCommand } from "./define.js";

const desktopVariable = z.string().default("");
const desktop = z.object({
  DISPLAY: desktopVariable,
  WAYLAND_DISPLAY: desktopVariable,
  SSH_CONNECTION: desktopVariable,
  XAUTHORITY: z.string().optional(),
  XDG_RUNTIME_DIR: z.string().optional(),
  XDG_SESSION_TYPE: z.string().optional(),
});

/** The dashboard names an agent by its task, and the command line by its name. */
const whom = z.object({ task: z.string().optional(), name: z.string().optional() });

/** None stands for all. A name means the agent of this project, or else the one of that name elsewhere. */
function agentMeant({ task, name }: z.infer<typeof whom>, { parts, project }: CommandContext): PausedAgent | undefined {
  const given = task ?? name;
  if (given === undefined) return undefined;
  const atWork = parts.tasks.all().map((one) => ({ task: one.id, agent: one.agent, project: one.project }));
  const known = [...atWork, ...parts.pause.agents.list];
  const matches = known.filter((one) => one.task === given || one.agent === given);
  const projects = new Set(matches.map((one) => one.project));
  const found = projects.size === 1 ? matches[0] : matches.find((one) => one.project === project);
  if (found) return found;
  const who = quote(clip(given, 80));
  if (projects.size > 1)
    throw new Failure(
      "bad_input",
      `several projects have an agent ${who}. Nothing was changed. Run this in its project.`,
    );
  const names = [...new Set(known.map(({ agent }) => quote(agent)))].slice(0, 30).join(", ");
  const next = names ? `There are ${names}.` : "Leave the name out to mean every agent.";
  throw new Failure("not_found", `no agent ${who} is at work or paused. Nothing was changed. ${next}`);
}

export const ownerCommands: Command[] = [
  defineCommand({
    // Lets a command learn that its user is the owner before it asks them anything else.
    name: "key check",
    owners: true,
    input: z.object({}),
    run: () => ({ json: null, lines: [] }),
  }),
  defineCommand({
    name: "key set",
    owners: true,
    input: z.object({ key: z.string() }),
    async run({ key }, { parts }) {
      if (!key.trim() || /[\r\n\0]/.test(key))
        throw new Failure("bad_input", "a key is one line of text. Nothing was changed. Type one, or pipe it in.");
      await parts.ownerKey.set(key);
      parts.dashboard.signOutAll();
      return { json: { set: true }, lines: ["the key is set. Keep it where no agent can read it."] };
    },
  }),
  defineCommand({
    name: "pause",
    owners: false,
    audited: true,
    input: whom,
    run(input, context) {
      const { pause } = context.parts;
      const one = agentMeant(input, context);
      if (one) {
        pause.beginFor(one);
        const line = `${quote(one.agent)} is paused. The owner ends that with tabwarden resume.`;
        return { json: { paused: true, agent: one.agent }, lines: [line] };
      }
      pause.begin();
      return { json: { paused: true }, lines: ["every agent is paused. The owner ends that with tabwarden resume."] };
    },
  }),
  defineCommand({
    name: "resume",
    owners: true,
    input: whom,
    async run(input, context) {
      const { pause, login } = context.parts;
      const one = agentMeant(input, context);
      if (one) {
        const names = pause.endFor(one).map(({ agent }) => quote(agent));
        const lines = [
          names.length > 0 ? `ended the pause of ${names.join(", ")}` : `${quote(one.agent)} was not paused by itself`,
          ...(pause.isOn ? ["every agent is still paused. End that with tabwarden resume, without a name."] : []),
        ];
        return { json: { paused: pause.isOn, agent: one.agent }, lines };
      }
      const line = pause.isOn || pause.agents.list.length > 0 ? "agents may go on" : "agents were not paused";
      await login.close();
      pause.end();
      return { json: { paused: false }, lines: [line] };
    },
  }),
  defineCommand({
    name: "login",
    owners: true,
    input: z.object({ url: z.string().optional(), desktop }),
    preview(_, { parts, profile }) {
      const open = parts.tabs.all().filter((tab) => tab.profile === profile && (!tab.free || tab.seat?.guards.size));
      return open.length > 0 ? [`This closes ${open.map(({ id }) => id).join(", ")}, with any unsaved input.`] : [];
    },
    async run(input, { parts, profile }) {
      const pid = await parts.login.open(profile, input.url, input.desktop);
      return {
        json: { profile, pid },
        lines: [
          `the profile ${profile} is open as a plain browser. Sign in, then quit it; agents are paused until then.`,
        ],
      };
    },
  }),
];
