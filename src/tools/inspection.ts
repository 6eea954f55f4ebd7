import { runInNewContext } from "node:vm";
import * as z from "zod";
import { Failure } from "../core/errors.js";
import { clip, count, tail } from "../core/text.js";
import { LEVELS } from "../page/console.js";
import { hasFailed, outcomeOf } from "../page/evidence.js";
import { type Exchange, requestBody, responseBody } from "../page/network.js";
import { maskCredentials } from "../policy/credentials.js";
import { redactBody, redactHeader } from "../policy/redact.js";
import { defineTool, filename, type Tool, textBody } from "./define.js";
import { Misuse } from "./parse.js";
import { parseRegex } from "./reading.js";
import { credentialsOf, evaluateTool } from "./scripts.js";

const PARTS = ["request-headers", "request-body", "response-headers", "response-body"] as const;
type Part = (typeof PARTS)[number];

const DYNAMIC_TYPES = new Set(["Document", "Fetch", "XHR", "EventSource", "Ping"]);
const BODY_PREVIEW = 1500;

/** The agent's pattern runs in the daemon, where one that backtracks without end would stop every agent. */
function matching(exchanges: Exchange[], filter: string, redact: (url: string) => string): Exchange[] {
  const pattern = parseRegex(filter);
  // It sees what the agent would, or it could spell out a secret in an address.
  const shown = exchanges.map((exchange) => ({ exchange, url: redact(exchange.url) }));
  try {
    const keep = (): Exchange[] =>
      shown.filter(({ url }) => url.includes(filter) || pattern.test(url)).map(({ exchange }) => exchange);
    return runInNewContext("keep()", { keep }, { timeout: 200 }) as Exchange[];
  } catch {
    throw new Misuse("the filter takes too long to match. Use a simpler one.");
  }
}

function exchangeLine(exchange: Exchange): string {
  return `${exchange.index}. ${clip(exchange.method, 20)} ${clip(exchange.url, 300)} ${outcomeOf(exchange)}`;
}

function headerLines(headers: Exchange["responseHeaders"] = {}): string[] {
  return Object.entries(headers).map(([name, value]) => `  ${tail(name)}: ${tail(redactHeader(name, String(value)))}`);
}

async function partLines(
  exchange: Exchange,
  part: Part,
  saveAs: string | undefined,
  limit = Number.POSITIVE_INFINITY,
): Promise<string[]> {
  if (part === "request-headers") return headerLines(exchange.requestHeaders);
  if (part === "response-headers") return headerLines(exchange.responseHeaders);
  const body = part === "request-body" ? await requestBody(exchange) : await responseBody(exchange);
  if (body === undefined) return ["(the browser does not have it)"];
  if (typeof body !== "string" && body.subarray(0, 2000).includes(0))
    return [`(${count(body.length, "byte")} of binary data)`];
  const text = redactBody(body.toString());
  const rest = text.length > limit ? [`(${text.length} characters in all; pass part: "${part}" for them)`] : [];
  return text ? [...textBody(clip(text, limit), saveAs), ...rest] : ["(empty)"];
}

export const inspectionTools: Tool[] = [
  evaluateTool,
  defineTool({
    name: "browser_console_messages",
    description: "List the current page's console messages and uncaught errors.",
    effect: "read",
    input: z.object({
      level: z.enum(LEVELS).optional().describe("This and worse; default info"),
      all: z.boolean().optional().describe("The tab's earlier pages too"),
      filename,
    }),
    cli: { aliases: ["console"] },
    intent: (input) => ({ need: "records", writes: input.filename }),
    async run({ level = "info", all, filename: saveAs }, { visit: { page } }) {
      const messages = page.console.messages.filter(
        (message) =>
          LEVELS.indexOf(message.level) <= LEVELS.indexOf(level) && (all || message.commit === page.navigation.commits),
      );
      const body = messages.map(
        ({ level: kind, uncaught, text, source }) =>
          `[${kind}] ${uncaught ? "uncaught " : ""}${tail(text)}${source && ` @ ${tail(source)}`}`,
      );
      const dropped = page.console.dropped > 0 ? `; the tab's ${page.console.dropped} oldest are no longer kept` : "";
      return { lines: [`${count(messages.length, "message")}${dropped}`], body, saveAs };
    },
  }),
  defineTool({
    name: "browser_network_requests",
    description: "List the current page's requests, numbered for browser_network_request.",
    effect: "read",
    input: z.object({
      static: z.boolean().optional().describe("Images, scripts and styles too"),
      filter: z.string().min(1).optional().describe("Regex for the URL"),
      all: z.boolean().optional().describe("The tab's earlier pages too"),
      filename,
    }),
    cli: { aliases: ["network"] },
    intent: (input) => ({ need: "records", writes: input.filename }),
    async run({ static: withStatic, filter, all, filename: saveAs }, { visit: { page } }) {
      const { exchanges } = page.network;
      const first = all
        ? 0
        : Math.max(
            0,
            exchanges.findIndex(({ id }) => id === page.navigation.loaderId),
          );
      const wanted =
        filter === undefined
          ? exchanges.slice(first)
          : matching(exchanges.slice(first), filter, (url) => page.host.redactor.apply(url));
      const shown = wanted.filter(
        (exchange) =>
          withStatic || DYNAMIC_TYPES.has(exchange.type) || (hasFailed(exchange) && exchange.type !== "Other"),
      );
      const hidden = wanted.length > shown.length ? `; ${wanted.length - shown.length} more with static: true` : "";
      const dropped = (exchanges[0]?.index ?? 1) - 1;
      const lost = dropped > 0 && first === 0 ? `; the tab's ${dropped} oldest are no longer kept` : "";
      return { lines: [`${count(shown.length, "request")}${hidden}${lost}`], body: shown.map(exchangeLine), saveAs };
    },
  }),
  defineTool({
    name: "browser_network_request",
    description: "Show one request's headers and bodies, with credentials masked.",
    effect: "read",
    input: z.object({ index: z.int().min(1), part: z.enum(PARTS).optional(), filename }),
    intent: (input) => ({ need: "records", writes: input.filename }),
    async run({ index, part, filename: saveAs }, { visit }) {
      const exchange = visit.page.network.exchanges.find((other) => other.index === index);
      if (!exchange)
        throw new Failure("not_found", `this tab has no request ${index}. Get a number from browser_network_requests.`);
      const section = async (name: Part): Promise<string[]> => [
        `${name}:`,
        ...(await partLines(exchange, name, saveAs, BODY_PREVIEW)),
      ];
      const body = await visit.step(async () =>
        part ? partLines(exchange, part, saveAs) : (await Promise.all(PARTS.map(section))).flat(),
      );
      const credentials = await visit.step(() => credentialsOf(visit.page, [exchange.url]));
      return { lines: [exchangeLine(exchange)], body: body.map((line) => maskCredentials(line, credentials)), saveAs };
    },
  }),
];
