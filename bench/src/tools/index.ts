import { agentBrowser } from "./agent-browser.js";
import { devtools } from "./devtools.js";
import { floor } from "./floor.js";
import { playwright } from "./playwright.js";
import { tabwarden } from "./tabwarden.js";
import type { Tool } from "./tool.js";

/** The tool that the targets are for. */
export const SUBJECT: Tool = tabwarden;
export const FLOOR: Tool = floor;

export const TOOLS: readonly Tool[] = [tabwarden, playwright, devtools, agentBrowser, floor];
