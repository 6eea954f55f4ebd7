// The web chat sites that a prompt can be sent to.
import { existsSync, readdirSync } from "node:fs";
import { join, parse } from "node:path";
import * as z from "zod";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Home } from "../store/home.js";
import { readYaml } from "../store/yaml-file.js";

const KEYS = ["url", "composer", "send", "answer"] as const;
const locator = z.string().trim().min(1).optional();
const schema = z.strictObject({
  version: z.literal(1).optional(),
  url: locator,
  composer: locator,
  send: locator,
  streaming: locator,
  answer: locator,
});

type Locators = Record<(typeof KEYS)[number], string> & {
  /** Without it, a button whose name starts with "Stop" is the sign. */
  streaming?: string | undefined;
};

export type Provider = Locators & { name: string };

const BUILT_IN: ReadonlyMap<string, Locators> = new Map(
  Object.entries({
    chatgpt: {
      url: "https://chatgpt.com/",
      composer: "#prompt-textarea",
      send: "[data-testid=send-button]",
      streaming: "[data-testid=stop-button]",
      answer: "[data-message-author-role=assistant]",
    },
    gemini: {
      url: "https://gemini.google.com/app",
      composer: "rich-textarea .ql-editor",
      send: "button.send-button",
      answer: "model-response message-content",
    },
    grok: {
      url: "https://grok.com/",
      composer: ".ProseMirror",
      send: "Submit",
      answer: "[data-testid=assistant-message]",
    },
  }),
);

function filesIn(folder: string): Map<string, string> {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => /\.ya?ml$/i.test(file)) : [];
  return new Map(files.map((file) => [parse(file).name.toLowerCase(), join(folder, file)]));
}

/** A file in the home replaces the keys that it has of the built-in provider of its name. */
export function providerNamed(home: Home, given: string): Provider {
  const name = given.toLowerCase();
  const files = filesIn(home.folder("providers"));
  const path = files.get(name);
  if (!path && !BUILT_IN.has(name)) {
    const names = [...new Set([...BUILT_IN.keys(), ...files.keys()])].join(", ");
    const next = `The providers are ${names}; the owner adds one as NAME.yaml in ${home.folder("providers")}.`;
    throw new Failure("not_found", `there is no chat provider ${quote(clip(given, 60))}. Nothing was sent. ${next}`);
  }
  const { version: _, ...own } = path ? readYaml(path, schema) : {};
  const provider = { ...BUILT_IN.get(name), ...own, name };
  const missing = KEYS.filter((key) => !provider[key]);
  if (missing.length === 0) return provider as Provider;
  const next = "Add what is missing; a selector that starts with # or [ needs quotes around it.";
  throw new Failure("bad_input", `${path} has no ${missing.join(" and no ")}. Nothing was sent. ${next}`);
}
