import * as z from "zod";
import { type ErrorCode, Failure } from "../core/errors.js";
import { proseLines } from "../core/text.js";
import { defineTool, type Tool } from "./define.js";
import { Misuse } from "./parse.js";

const MAX_PROVIDERS = 20;

export interface ChatState {
  id: string;
  provider: string;
  /** `null` while it waits for one. */
  tab: string | null;
  state: "waiting" | "streaming" | "complete" | "failed";
  sent: boolean;
  /** The answer so far. */
  text: string;
  failure?: { code: ErrorCode; message: string };
  /** The request that it waits on. */
  request?: string;
  waitingFor?: string;
  note?: string;
}

export interface ChatAccess {
  /** `newTab`: true opens a tab, false continues the last conversation, and otherwise a pooled tab is used. */
  send(providers: string[], prompt: string, newTab: boolean | undefined): Promise<ChatState[]>;
  poll(ids: string[], wait: boolean): Promise<ChatState[]>;
}

function listed(texts: readonly string[]): string[] {
  return texts.flatMap((text) => text.split(/[\s,]+/)).filter(Boolean);
}

function statusLines({ id, provider, tab, state, sent, failure, request, waitingFor, note }: ChatState): string[] {
  return [
    `${id} ${provider}${tab ? ` in ${tab}` : ""}: ${state}${state === "waiting" ? (sent ? " (sent)" : " (not sent yet)") : ""}`,
    ...(request ? [`note: ${id} waits as ${request} for ${waitingFor}`] : []),
    ...(failure ? [`failure: ${failure.code} (${failure.message})`] : []),
    ...(note ? [`note: ${note}`] : []),
  ];
}

/** An answer is indented, so that it cannot pass for another chat's. */
function answerLines({ text }: ChatState): string[] {
  return text ? proseLines(text).map((line) => `  ${line}`) : [];
}

export const chatTool: Tool = defineTool({
  name: "browser_chat",
  description:
    "send a prompt to web chat sites that the owner is signed in to, in parallel, each in a spare tab. poll gives each one's state and answer.",
  effect: ({ action }) => (action === "send" ? "write" : "read"),
  input: z.object({
    action: z.enum(["send", "poll"]),
    providers: z.array(z.string()).optional().describe("chatgpt, gemini, grok, or the owner's own"),
    prompt: z.string().optional(),
    new_tab: z.boolean().optional().describe("false continues your last conversation"),
    id: z
      .preprocess((given) => (Array.isArray(given) ? given.join() : given), z.string())
      .optional()
      .describe("One or more ids; default your latest"),
    wait: z.boolean().optional().describe("Poll until complete"),
  }),
  cli: { positionals: ["action", "id"] },
  intent: () => ({ need: "steps" }),
  async run({ action, providers = [], prompt = "", new_tab, id = "", wait = false }, { chats }) {
    if (action === "poll") {
      const states = await chats.poll(listed([id]), wait);
      const body = states.flatMap((state) => [...statusLines(state), ...answerLines(state)]);
      return { lines: states.length > 0 ? [] : ["you have no chats"], body };
    }
    const names = listed(providers);
    if (names.length === 0 || names.length > MAX_PROVIDERS || !prompt.trim())
      throw new Misuse(`browser_chat send needs a prompt and 1 to ${MAX_PROVIDERS} providers. Nothing was sent.`);
    const states = await chats.send(names, prompt, new_tab);
    const lines = states.flatMap(statusLines);
    const live = states.filter(({ state }) => state !== "failed").map((state) => state.id);
    if (live.length === 0) throw new Failure(states[0]?.failure?.code ?? "error", "every chat failed:", lines);
    const poll = JSON.stringify({ action: "poll", id: live.join(), wait: true });
    return { lines: [...lines, `note: get the answers with browser_chat ${poll}`] };
  },
});
