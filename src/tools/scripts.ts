// `browser_evaluate`: at once if the function only reads, and otherwise as the owner's rules say.
import * as z from "zod";
import { LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, proseLine, proseLines } from "../core/text.js";
import { act } from "../page/action.js";
import { ifGone, type PageDocument } from "../page/document.js";
import { evaluate } from "../page/evaluate.js";
import { locate, type Target } from "../page/locate.js";
import { header } from "../page/network.js";
import type { Page } from "../page/page.js";
import { permit, placeOf, type Use } from "../page/permits.js";
import { readOnly } from "../page/read-only.js";
import type { Visit } from "../page/visit.js";
import { type Credential, maskCredentials } from "../policy/credentials.js";
import { defineTool, filename, optionalTarget, type Tool, type ToolContext } from "./define.js";

const INLINE_RESULT = 2000;
const FRAME_PATIENCE_MS = 6000;
const MAX_SHOWN_SCRIPT = 20_000;
/** A run is stopped at its first side effect, and what it would have read later shows only in its text. */
const NAMES_STORAGE =
  /(?<=[.{]\s*|\[\s*["'`])cookie\b(?!-)|\b(localStorage|sessionStorage|indexedDB|cookieStore)\b|\bcaches\s*\.\s*(open|keys|match)/;

const WHY = {
  storage: "it reads this site's cookies or storage, which may hold your sign-in, and its result is not masked",
  effect: "it may write, use the network, or need the page's own variables",
  time: "it ran too long for tabwarden to see whether it only reads",
  secret: "a password or a secret is filled in on this page, and the script could read it",
};

interface Script {
  source: string;
  document: PageDocument;
  target: Target | undefined;
}

/** The cookies for some addresses, and the authorization headers that the tab has sent. */
export async function credentialsOf({ session, network }: Page, urls: string[]): Promise<Credential[]> {
  const { cookies } = await session.send("Network.getCookies", { urls });
  const sent = new Set(
    network.exchanges.flatMap(({ requestHeaders }) => header(requestHeaders, "authorization") ?? []),
  );
  return [...cookies, ...[...sent].map((value) => ({ name: "authorization", value }))];
}

/** A frame that does not answer may hold one. */
async function showsSecret(visit: Visit): Promise<boolean> {
  const { redactor } = visit.page.host;
  const answers = visit.page.frames.documents().map(async (document) => {
    const found = await within(document.ask("filledIn", redactor.edition > 0).catch(ifGone), FRAME_PATIENCE_MS);
    return found === LATE || (found !== undefined && (found.password || redactor.spans(found.text).length > 0));
  });
  return (await visit.step(() => Promise.all(answers))).includes(true);
}

function useOf({ source, target }: Script, place: string, stoppedBy: keyof typeof WHY): Use {
  const storage = stoppedBy === "storage" || NAMES_STORAGE.test(source);
  const unseen = source.length - MAX_SHOWN_SCRIPT;
  return {
    tool: "script",
    place,
    targets: target ? [target] : [],
    exposes: storage ? "storage" : undefined,
    action: `run a script ${storage ? "that reads cookies or storage, " : ""}with the page's full powers`,
    details: [
      "with the page's full powers it can do whatever you can there: click, pay, send, and read cookies and passwords",
      ...new Set([WHY[stoppedBy], ...(storage ? [WHY.storage] : [])]),
      ...(target ? [`it is given ${target.mention}`] : []),
      ...(unseen > 0 ? [`its last ${unseen} characters are not shown`] : []),
      ...proseLines(clip(source, MAX_SHOWN_SCRIPT)).map((line) => `| ${line}`),
    ],
  };
}

/** Does all that comes before the function may change anything, and returns what gives its result. */
async function cleared(script: Script, { visit, permits }: ToolContext): Promise<() => Promise<string | undefined>> {
  const { source, document, target } = script;
  const withFullPowers = (): Promise<string | undefined> => evaluate(visit, document, source, target);
  const place = await placeOf(visit, document);
  if (permits.runsScriptsFreely(place)) return withFullPowers;

  const masked = async (text: string): Promise<string> =>
    maskCredentials(text, await credentialsOf(visit.page, [place, visit.page.url]));
  const maskedFailure = async (error: unknown): Promise<never> => {
    if (error instanceof Failure && error.code === "error") throw new Failure("error", await masked(error.message));
    throw error;
  };
  const reading = (await showsSecret(visit))
    ? { stoppedBy: "secret" as const }
    : await readOnly(visit, document, source, target).catch(maskedFailure);
  if ("result" in reading) return () => masked(reading.result);
  const use = useOf(script, place, reading.stoppedBy);
  await permit(visit, permits, document, use);
  if (use.exposes) return withFullPowers;
  return () => withFullPowers().then((result) => result && masked(result), maskedFailure);
}

export const evaluateTool: Tool = defineTool({
  name: "browser_evaluate",
  description:
    "Run a JavaScript function in the page, and return its result as JSON. With a target, the function gets that element. One that only reads the DOM runs at once; others may need the owner.",
  effect: "write",
  input: z.object({
    function: z.string().trim().min(1).describe("() => … or (element) => …"),
    target: optionalTarget,
    filename,
  }),
  cli: { aliases: ["eval"], positionals: ["function", "target"] },
  intent: (input) => ({ targets: [input.target], writes: input.filename }),
  async run({ function: given, target: where, filename: saveAs }, context) {
    const { visit } = context;
    const target = where === undefined ? undefined : await locate(visit, where, "read");
    const document = target?.document ?? (await visit.mainDocument());
    const run = await cleared({ source: given.replace(/;+$/, ""), document, target }, context);
    let long: string | undefined;
    const report = await act(visit, async (action) => {
      action.begin("ran the function", target);
      const result = await run();
      if (result !== undefined && (saveAs !== undefined || result.length > INLINE_RESULT)) long = result;
      else action.did[0] = `result: ${result === undefined ? "none, as the page navigated first" : proseLine(result)}`;
    });
    if (long === undefined) return report;
    return { lines: report.lines, body: [saveAs === undefined ? `result: ${proseLine(long)}` : long], saveAs };
  },
});
