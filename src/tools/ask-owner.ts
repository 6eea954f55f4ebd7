import * as z from "zod";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Tool } from "./define.js";

const word = z.string().trim().min(1).optional();

export const askOwnerTool: Tool = defineTool({
  name: "browser_ask_owner",
  description:
    "Hand your tab to the owner for a sign-in, a CAPTCHA or a choice, and get the page once it is back. You cannot see or touch it meanwhile.",
  effect: ({ url }) => (url ? "navigate" : "manage"),
  input: z.object({
    reason: z.string().trim().min(1).describe("What the owner is to do"),
    until_url: word.describe("Take it back once its URL contains this (* is a wildcard)"),
    until_text: word.describe("Take it back once it shows this"),
    url: word.describe("Open this first"),
  }),
  cli: { positionals: ["reason"] },
  intent: ({ url }) => (url ? { need: "departure", url: normalizeUrl(url) } : { need: "records" }),
  run: ({ reason, until_url, until_text }, { askOwner }) => askOwner({ reason, url: until_url, text: until_text }),
});
