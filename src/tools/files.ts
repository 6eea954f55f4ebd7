import { basename, extname } from "node:path";
import * as z from "zod";
import { Failure } from "../core/errors.js";
import { clip, count, excerpt, quote, tail } from "../core/text.js";
import { act } from "../page/action.js";
import { hasBarredFrames } from "../page/barred-frames.js";
import { type ImageType, pdf, screenshot } from "../page/capture.js";
import type { PageDocument } from "../page/document.js";
import { drop } from "../page/drag.js";
import { locate } from "../page/locate.js";
import { permit, placeOf, receiverOf, type Use } from "../page/permits.js";
import { upload } from "../page/upload.js";
import type { FileFacts } from "../store/project-files.js";
import { defineTool, filename, optionalTarget, type Tool, type ToolContext, target } from "./define.js";

/** MCP clients reject larger images. */
const MAX_INLINE_SIDE = 2000;
const TYPE_BY_EXTENSION: Record<string, ImageType | undefined> = { ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp" };

const paths = z.array(z.string().min(1)).max(100).optional().describe("Files in the project");

function named(files: readonly string[]): string {
  return files.map((path) => quote(clip(basename(path), 80))).join(", ");
}

/** The files' real paths, once the owner's rules let that document have them. */
async function released(
  { visit, files, permits }: ToolContext,
  document: PageDocument,
  given: readonly string[],
  use: Omit<Use, "place">,
): Promise<string[]> {
  const look = (): FileFacts[] => given.map((path) => files.describe(path));
  const shown = look();
  await permit(visit, permits, document, {
    ...use,
    place: await placeOf(visit, document),
    details: [...shown.map(({ path, size }) => `${tail(path)} (${count(size, "byte")})`), ...(use.details ?? [])],
    exposes: shown.length > 0 ? "files" : undefined,
  });
  const changed = look().find(({ path, stamp }, index) => path !== shown[index]?.path || stamp !== shown[index].stamp);
  if (!changed) return shown.map(({ path }) => path);
  const next = "Nothing was handed over. Call again, to ask about the file as it is now.";
  throw new Failure("denied", `${tail(changed.path)} changed while the owner was being asked. ${next}`);
}

function stamp(): string {
  return new Date().toISOString().replace(/[-:]|\..*/g, "");
}

export const fileTools: Tool[] = [
  defineTool({
    name: "browser_file_upload",
    description:
      "Give files to the open file chooser, or to a target: a file input, or the button that opens a chooser. No paths cancels the chooser.",
    effect: "write",
    input: z.object({ paths, target: optionalTarget }),
    cli: { aliases: ["upload"], positionals: ["paths"] },
    intent: (input) => ({ targets: [input.target], reads: input.paths }),
    async run({ paths: given = [], target: where }, context) {
      const { visit } = context;
      const input = where === undefined ? undefined : await locate(visit, where, "upload");
      return act(visit, (action) =>
        upload(action, input, {
          count: given.length,
          what: named(given),
          release: (document, mention, shown) =>
            released(context, document, given, {
              tool: "upload",
              action: `upload ${named(given)} to ${mention}`,
              targets: shown ? [shown] : [],
            }),
        }),
      );
    },
  }),
  defineTool({
    name: "browser_drop",
    description: "Drop files or data on an element, as if dragged in from outside the page.",
    effect: "write",
    input: z
      .object({ target, paths, data: z.record(z.string(), z.string()).optional().describe("MIME type to text") })
      .refine(({ paths: given = [], data = {} }) => given.length + Object.keys(data).length > 0, "pass paths or data"),
    cli: { positionals: ["target", "paths"] },
    intent: (input) => ({ targets: [input.target], reads: input.paths }),
    async run({ target: where, paths: given = [], data = {} }, context) {
      const { visit } = context;
      const zone = await locate(visit, where, "point");
      const what = named(given) || "data";
      const receiver = receiverOf(visit, zone);
      for (const text of Object.values(data)) visit.page.host.sites.checkTyped(text, receiver.frame.url);
      const paths = await released(context, receiver, given, {
        tool: "drag",
        targets: [zone],
        action: `drop ${what} on ${zone.mention}`,
        details: Object.entries(data).map(([type, text]) => `${quote(clip(type, 80))}: ${quote(excerpt(text, 500))}`),
      });
      return act(visit, (action) => drop(action, zone, paths, data, what));
    },
  }),
  defineTool({
    name: "browser_take_screenshot",
    description:
      "Picture the viewport, an element or the full page. Saves a file and gives its path, unless inline. For acting, use a snapshot.",
    effect: "read",
    input: z.object({
      target: optionalTarget,
      type: z.enum(["png", "jpeg", "webp"]).optional(),
      filename,
      fullPage: z.boolean().optional(),
      inline: z.boolean().optional().describe("Return the image itself"),
    }),
    cli: { aliases: ["screenshot"], positionals: ["target"] },
    intent: (input) => ({ targets: [input.target], writes: input.filename, passive: true }),
    async run({ target: where, filename: name, fullPage = false, ...input }, { visit, files }) {
      const inline = input.inline || !files.keepsFiles;
      const type = input.type ?? TYPE_BY_EXTENSION[extname(name ?? "").toLowerCase()] ?? "png";
      const element = where === undefined ? undefined : await locate(visit, where, "read");
      const { data, width, height, scale, cut, covered } = await screenshot(visit, element, {
        type,
        fullPage,
        maxSide: inline ? MAX_INLINE_SIDE : undefined,
      });
      const size = `${width}×${height} px${scale < 1 ? `, scaled to ${Math.round(scale * 100)}%` : ""}`;
      const path =
        inline && name === undefined ? "inline" : await files.save(name, `screenshot-${stamp()}.${type}`, data);
      return {
        lines: [
          `screenshot: ${path} (${size}, ${count(data.length, "byte")})`,
          ...(cut
            ? [`note: it shows only the first ${cut.width}×${cut.height} px; for the rest, scroll or name an element`]
            : []),
          ...(covered > 0 ? ["note: secrets and passwords are blacked out"] : []),
          ...(hasBarredFrames(visit) ? ["note: frames of sites that are not allowed are left blank"] : []),
        ],
        ...(inline && { image: { data, mimeType: `image/${type}` } }),
      };
    },
  }),
  defineTool({
    name: "browser_pdf_save",
    description: "Print the page to a PDF file, and give its path.",
    effect: "read",
    input: z.object({ filename }),
    cli: { aliases: ["pdf"], positionals: ["filename"] },
    intent: (input) => ({ writes: input.filename }),
    async run({ filename: name }, { visit, files }) {
      const data = await pdf(visit);
      return {
        lines: [`saved: ${await files.save(name, `page-${stamp()}.pdf`, data)} (${count(data.length, "byte")})`],
      };
    },
  }),
];
