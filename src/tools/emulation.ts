import * as z from "zod";
import { act } from "../page/action.js";
import { afterGlimpse } from "../page/glimpse.js";
import { defineTool, type Tool } from "./define.js";

const side = z.int().min(50).max(10_000);

const MEDIA_FEATURES = {
  colorScheme: "prefers-color-scheme",
  reducedMotion: "prefers-reduced-motion",
  forcedColors: "forced-colors",
  contrast: "prefers-contrast",
} as const;

export const emulationTools: Tool[] = [
  defineTool({
    name: "browser_resize",
    description: "Set this tab's viewport size. Other tabs keep theirs.",
    effect: "write",
    input: z.object({
      width: side,
      height: side,
      mobile: z.boolean().optional().describe("A phone's viewport and touch"),
    }),
    run: ({ width, height, mobile = false }, { visit }) =>
      act(visit, async (action) => {
        const { session } = visit.page;
        await afterGlimpse(visit.page);
        action.begin(`resized to ${width}×${height}${mobile ? ", mobile" : ""}`);
        action.counts.always = action.start.needsFrame = true;
        await visit.step(() =>
          session.send("Emulation.setDeviceMetricsOverride", { width, height, mobile, deviceScaleFactor: 1 }),
        );
        await visit.step(() => session.send("Emulation.setTouchEmulationEnabled", { enabled: mobile }));
      }),
  }),
  defineTool({
    name: "browser_emulate_media",
    description: "Set this tab's media type and preferences. null resets one.",
    effect: "write",
    input: z.object({
      colorScheme: z.enum(["light", "dark"]).nullish(),
      reducedMotion: z.enum(["reduce", "no-preference"]).nullish(),
      media: z.enum(["screen", "print"]).nullish(),
      forcedColors: z.enum(["active", "none"]).nullish(),
      contrast: z.enum(["more", "no-preference"]).nullish(),
    }),
    run: (input, { visit }) =>
      act(visit, async (action) => {
        const { session, emulatedMedia } = visit.page;
        for (const key of ["media", ...Object.keys(MEDIA_FEATURES)] as (keyof typeof MEDIA_FEATURES | "media")[]) {
          if (input[key] !== undefined) emulatedMedia[key] = input[key] ?? "";
        }
        const settings = Object.entries(emulatedMedia).flatMap(([key, value]) => (value ? [`${key} ${value}`] : []));
        const features = Object.entries(MEDIA_FEATURES).map(([key, name]) => ({
          name,
          value: emulatedMedia[key] ?? "",
        }));
        action.begin(`emulating ${settings.join(", ") || "nothing"}`);
        action.counts.always = action.start.needsFrame = true;
        await visit.step(() =>
          session.send("Emulation.setEmulatedMedia", { media: emulatedMedia.media ?? "", features }),
        );
      }),
  }),
];
