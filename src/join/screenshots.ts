// A host keeps no file for a guest, and a shell shows no image, so the guest's own command saves it.
import { extname } from "node:path";
import { describeError } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { findProject } from "../store/project.js";
import { ProjectFiles } from "../store/project-files.js";
import type { AgentClient } from "../wire/client.js";
import type { Identity } from "../wire/messages.js";

const TYPES: Record<string, string> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp" };
/** A screenshot that was pending comes with the wait for it. */
const MAY_PICTURE = /^(browser_)?((take_)?screenshot|wait_for)$/;

export function savingScreenshots(client: AgentClient, home: Home, { cwd, project }: Identity): AgentClient {
  return {
    async call(tool, input, signal) {
      const { filename, ...rest }: Record<string, unknown> = Object(input);
      const name = typeof filename === "string" ? filename : undefined;
      if (!MAY_PICTURE.test(tool) || (rest.inline && name === undefined)) return client.call(tool, input, signal);
      try {
        const files = new ProjectFiles(findProject(cwd, project, home), home);
        if (name !== undefined) files.writable(name);
        const type = rest.type ?? TYPES[extname(name ?? "").toLowerCase()];
        const result = await client.call(tool, { ...rest, type }, signal);
        if (!result.image) return result;
        // The host does not choose what kind of file this machine gets.
        const extension = Object.values(TYPES).find((known) => result.image?.mimeType === `image/${known}`) ?? "png";
        const fallback = `screenshot-${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}.${extension}`;
        const path = await files.save(name, fallback, Buffer.from(result.image.data, "base64"));
        return { ...result, text: result.text.replace(/^screenshot: inline /m, () => `screenshot: ${path} `) };
      } catch (error) {
        return { status: "error", text: describeError(error) };
      }
    },
  };
}
