import { basename } from "node:path";
import { Failure } from "../../core/errors.js";
import { quote } from "../../core/text.js";
import type { Home } from "../../store/home.js";
import { ProjectFiles } from "../../store/project-files.js";

const WHY = "a remote agent reaches none of the host's files";

function refuse(next: string): never {
  throw new Failure("policy", `${WHY}. Nothing was done. ${next}`);
}

/** A project's files as a remote agent has them. */
export class NoFiles extends ProjectFiles {
  override readonly keepsFiles = false;

  constructor(root: string, home: Home) {
    super({ root, base: root, noFiles: WHY }, home);
  }

  override describe(): never {
    refuse("Ask the owner to hand the file over, with browser_ask_owner.");
  }

  override writable(): never {
    refuse("Leave the filename out, and the result comes inline.");
  }

  override async save(): Promise<never> {
    refuse("Use browser_read or browser_take_screenshot, whose results come inline.");
  }

  override async keepDownload(source: string, name: string): Promise<string> {
    return `${quote(basename(await super.keepDownload(source, name)))}, kept for the owner on their machine`;
  }
}
