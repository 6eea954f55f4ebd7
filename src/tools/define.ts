import * as z from "zod";
import type { Deadline } from "../core/deadline.js";
import { proseLines } from "../core/text.js";
import type { Report } from "../page/action.js";
import type { Permits } from "../page/permits.js";
import type { Visit } from "../page/visit.js";
import type { ProjectFiles } from "../store/project-files.js";
import type { ChatAccess } from "./chat.js";
import type { MemoryAccess } from "./memory-access.js";
import type { TabControl } from "./tab-control.js";
import type { TeamAccess } from "./team.js";

export type EffectClass = "read" | "navigate" | "write" | "manage";

/** What a call needs of a tab. The call path provides it before the tool runs. */
export type Need =
  /** A page that can be asked things, with all that happened since its last result gathered. */
  | "page"
  /** The same, looked at afresh even where nothing is known to have changed. */
  | "fresh page"
  /** A tab's records alone, which a blocked or hung page still has. */
  | "records"
  /** A tab that is ready to leave its page. */
  | "departure"
  | "new tab"
  /** A tab at once, ahead of its other calls. */
  | "dialog"
  /** No tab of its own: it works through steps, and may take long. */
  | "steps"
  | "nothing";

export interface StepResult {
  tab: string | undefined;
  /** The first line of a result about that tab. */
  heading: string | undefined;
  /** What had happened in the tab since its last result. */
  since: readonly string[];
  /** Not yet redacted: that happens to the result of the whole call. */
  report: ToolReport;
}

/** Why the owner is to take a tab, and the address and text at which it comes back by itself. */
export interface OwnerWish {
  reason: string;
  url?: string | undefined;
  text?: string | undefined;
}

export interface ToolContext {
  readonly deadline: Deadline;
  /** Sends a call down the call path as a step of this one, and throws its failure. The tool need not be in the catalog. */
  step(tool: Tool | Tool["name"], input: object): Promise<StepResult>;
  /** Present unless the tool needs `nothing` or `steps`. */
  readonly visit: Visit;
  /** Hands the call's tab to the owner, and reports its page once it is back. */
  askOwner(wish: OwnerWish): Promise<Report>;
  readonly files: ProjectFiles;
  readonly permits: Permits;
  readonly memory: MemoryAccess;
  readonly chats: ChatAccess;
  readonly tabs: TabControl;
  readonly team: TeamAccess;
  /** Makes the call's tab the agent's current one. */
  selectTab(): void;
}

export interface ToolReport extends Report {
  image?: { data: Buffer; mimeType: string };
  /** Save the body to this file, and show only the path. */
  saveAs?: string | undefined;
}

/** What the call path must know of a call before it runs. */
export interface Intent {
  need?: Need;
  /** Its steps work on one tab, and no other call comes between them. */
  keepsTab?: boolean;
  /** The address that it opens. */
  url?: string | undefined;
  /** Its targets: a ref among them names the tab. */
  targets?: (string | undefined)[];
  reads?: string[] | undefined;
  writes?: string | undefined;
  tabIndex?: number | undefined;
  profile?: string | undefined;
  /** Its place in the queue for a tab: higher first, and not before another request has ended. */
  priority?: number | undefined;
  after?: string | undefined;
  /** An address that it will go to, by which a pooled tab is chosen. */
  site?: string | undefined;
  /** The tab that it gets is given up again before the whole call ends, and does not become the current one. */
  passing?: boolean;
  /** The tab that it gets is newly opened, and not one from the pool. */
  fresh?: boolean | undefined;
  /** The class of its click, whatever the control is called. */
  deed?: "send";
  /** It may take up a tab that was released. */
  takesUp?: boolean;
  /** It shows the agent the page's content, which may then be cited. */
  reviews?: boolean;
  /** It only looks, so it may read one of the owner's tabs that is not borrowed. */
  passive?: boolean;
  /** Time that it may take beyond the usual limit. */
  extraMs?: number;
  /** It continues an earlier result, and does not run. */
  cursor?: string | undefined;
  /** It waits for or withdraws an earlier call, and does not run. */
  request?: { id: string; cancel: boolean } | undefined;
}

interface Common {
  tab?: string | undefined;
}

export interface Tool<Input = Common> {
  name: `browser_${string}`;
  description: string;
  effect: EffectClass | ((input: Input) => EffectClass);
  input: z.ZodObject;
  /** Further names for the short form, and the arguments that it takes by position. */
  cli?: { aliases?: string[]; positionals?: string[] };
  intent?(input: Input): Intent;
  run(input: Input, context: ToolContext): Promise<ToolReport>;
}

export function defineTool<Shape extends z.ZodRawShape>(
  tool: Omit<Tool<z.output<z.ZodObject<Shape>> & Common>, "input"> & { input: z.ZodObject<Shape> },
): Tool {
  return tool as unknown as Tool;
}

export const target = z.string().trim().min(1).describe("Ref (e14), exact name or label, CSS selector, or @x,y");
export const optionalTarget = z.string().trim().min(1).optional();
export const filename = z.string().min(1).optional().describe("Save to this file in the project");
export const cursor = z.string().optional().describe("From a more: line");

/** A page's text as a report's body: escaped for a result, and as it is for a file. */
export function textBody(text: string, saveAs: string | undefined): string[] {
  return saveAs === undefined ? proseLines(text) : [text];
}
