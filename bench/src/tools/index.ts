import { agentBrowser } from "./agent-browser.js";
import { playwright, playwrightSettling } from "./playwright.js";
import { tabwarden } from "./tabwarden.js";
import type { Tool } from "./tool.js";

/** The tool that the targets are for. */
export const SUBJECT: Tool = tabwarden;

export const TOOLS: readonly Tool[] = [tabwarden, playwright, playwrightSettling, agentBrowser];
