// The `profiles` key of config.yaml. No message here repeats a value, since any may hold a token.
import * as z from "zod";
import type { Config } from "./config.js";
import { duration } from "./duration-key.js";
import { PROFILE_NAME } from "./home.js";

const MIN_TIMEOUT_MS = 1000;

function address(schemes: string[], example: string): z.ZodType<string> {
  const isValid = (text: string): boolean =>
    /^\w+:\/\/\S+$/.test(text) && URL.canParse(text) && schemes.includes(new URL(text).protocol.slice(0, -1));
  return z
    .string()
    .trim()
    .refine(isValid, `must be an address that starts with ${schemes.join("://, ")}://, such as "${example}".`)
    .refine((text) => !text.includes("#"), "has a #, which would cut it short. Write it as %23.");
}

const headers = z.record(z.string(), z.string().trim()).superRefine((given, context) => {
  for (const [name, value] of Object.entries(given)) {
    if (!/^[\w-]+$/.test(name)) context.addIssue("has a name that is no header's. Write each as Name: value.");
    else if (!/^[ -~]*$/.test(value))
      context.addIssue({ code: "custom", path: [name], message: "must be one line of ASCII text." });
  }
});

const profile = z
  .strictObject({
    cdp: address(["wss", "ws", "https", "http"], "wss://browser.example?token=…").optional(),
    webdriver: address(["https", "http"], "http://grid.internal:4444").optional(),
    context: z.literal(["private", "shared"]).default("private"),
    headers: headers.default({}),
    capabilities: z.looseObject({}).optional(),
    timeout: duration("20s"),
  })
  .superRefine(({ cdp, webdriver, capabilities, timeout }, context) => {
    const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", path, message });
    if (cdp && webdriver) refuse("cannot stand beside cdp. Keep one of the two.", "webdriver");
    if (!cdp && !webdriver) refuse('needs cdp: "wss://…" or webdriver: "http://…".');
    if (cdp && capabilities) refuse("is only for a webdriver profile. Remove it.", "capabilities");
    if (timeout < MIN_TIMEOUT_MS) refuse("must be at least 1s.", "timeout");
  });

export type RemoteProfile = z.infer<typeof profile>;

export const remoteProfiles: z.ZodType<Record<string, RemoteProfile>> = z
  .record(z.string(), profile)
  .superRefine((profiles, context) => {
    for (const name of Object.keys(profiles)) {
      const refuse = (message: string): void => context.addIssue({ code: "custom", path: [name], message });
      if (!PROFILE_NAME.test(name)) refuse("is not a profile name. Use letters, digits, dots, dashes and underscores.");
      if (name.toLowerCase() === "own") refuse("is the name of the owner's everyday browser. Choose another.");
    }
  })
  .default({});

/** Nothing, for a profile that is not remote. */
export function remoteSettings(config: Config, name: string): (RemoteProfile & { headless: boolean }) | undefined {
  const settings = Object.hasOwn(config.profiles, name) ? config.profiles[name] : undefined;
  return settings && { ...settings, headless: config.browser.headless !== false };
}
