import { basename, extname } from "node:path";
import * as z from "zod";
import { clip, count, quote } from "../core/text.js";
import { act } from "../page/action.js";
import { type ImageType, pdf, screenshot } from "../page/capture.js";
import { drop } from "../page/drag.js";
import { locate } from "../page/locate.js";
import { upload } from "../page/upload.js";
import { defineTool, filename, optionalTarget, type Tool, target } from "./define.js";

/** MCP clients reject larger images. */
const MAX_INLINE_SIDE = 2000;
const TYPE_BY_EXTENSION: Record<string, ImageType | undefined> = { ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp" };

const paths = z.array(z.string().min(1)).max(100).optional().describe("Files in the project");

function named(files: readonly string[]): string {
  return files.map((path) => quote(clip(basename(path), 80))).join(", ");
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
    run: ({ paths: given = [], target: where }, { visit, files }) =>
      act(visit, async (action) => {
        const input = where === undefined ? undefined : await locate(visit, where, "upload");
        await upload(
          action,
          input,
          given.map((path) => files.readable(path)),
          named(given),
        );
      }),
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
    run: ({ target: where, paths: given = [], data = {} }, { visit, files }) =>
      act(visit, async (action) =>
        drop(
          action,
          await locate(visit, where, "point"),
          given.map((path) => files.readable(path)),
          data,
          named(given) || "data",
        ),
      ),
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
    intent: (input) => ({ targets: [input.target], writes: input.filename }),
    async run({ target: where, filename: name, fullPage = false, inline, ...input }, { visit, files }) {
      const type = input.type ?? TYPE_BY_EXTENSION[extname(name ?? "").toLowerCase()] ?? "png";
      const element = where === undefined ? undefined : await locate(visit, where, "read");
      const { data, width, height, scale, covered } = await screenshot(visit, element, {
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
          ...(covered > 0 ? ["note: secrets and passwords are blacked out"] : []),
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
