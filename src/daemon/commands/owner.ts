import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { type Command, defineCommand } from "./define.js";

const desktopVariable = z.string().default("");
const desktop = z.object({
  DISPLAY: desktopVariable,
  WAYLAND_DISPLAY: desktopVariable,
  SSH_CONNECTION: desktopVariable,
  XAUTHORITY: z.string().optional(),
  XDG_RUNTIME_DIR: z.string().optional(),
  XDG_SESSION_TYPE: z.string().optional(),
});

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
    input: z.object({}),
    run(_, { parts }) {
      parts.pause.begin();
      return { json: { paused: true }, lines: ["every agent is paused. The owner ends that with tabwarden resume."] };
    },
  }),
  defineCommand({
    name: "resume",
    owners: true,
    input: z.object({}),
    async run(_, { parts: { pause, login } }) {
      const line = pause.isOn ? "agents may go on" : "agents were not paused";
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
