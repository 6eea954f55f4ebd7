// The only way from an agent's words to the file system.
import { constants, existsSync, lstatSync, type Stats, statSync } from "node:fs";
import { copyFile, mkdir, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, parse, relative, resolve, sep } from "node:path";
import { setBounded } from "../core/bounded.js";
import { Failure, messageOf, systemCode } from "../core/errors.js";
import { clip, tail } from "../core/text.js";
import { expandTilde, type Home, realPathOrSelf } from "./home.js";
import { holdsPrivateKey, privateByName } from "./private-files.js";
import { isWithin, type Project } from "./project.js";

const GUARDED_FOLDERS = new Set([".git", ".tabwarden", ".aiwg"]);

/** The files that this daemon wrote, with their stamps. Only these may be replaced. */
const written = new Map<string, string>();

export interface FileFacts {
  path: string;
  size: number;
  stamp: string;
}

/** Differs once a file is edited or replaced, even by one that was given the same time. */
function stampOf({ ino, size, ctimeMs }: Stats): string {
  return `${ino} ${size} ${ctimeMs}`;
}

/** The path with every link resolved, though its end may not exist yet. */
function realPath(path: string): string {
  return existsSync(path) || path === dirname(path)
    ? realPathOrSelf(path)
    : join(realPath(dirname(path)), basename(path));
}

/** A name from a page, made safe as one part of a path on every system. */
export function safeName(name: string): string {
  const plain = name
    .toWellFormed()
    .replace(/[\p{C}\p{Zl}\p{Zp}<>:"/\\|?*[\]]/gu, "_")
    .replace(/^[.\s]+|[.\s]+$/g, "");
  const { name: stem, ext } = parse(plain);
  const short = [...[...stem].slice(0, 50), ...[...ext].slice(0, 10)].join("").replace(/[.\s]+$/, "");
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(short) ? `_${short}` : short || "download";
}

/** Creates a file under a name that is free, numbering it if need be. */
async function createUnique(folder: string, name: string, create: (path: string) => Promise<void>): Promise<string> {
  const { name: stem, ext } = parse(safeName(name));
  await mkdir(folder, { recursive: true });
  for (let number = 1; ; number++) {
    const path = join(folder, number === 1 ? stem + ext : `${stem}-${number}${ext}`);
    try {
      await create(path);
      return path;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}

export async function moveInto(folder: string, name: string, source: string): Promise<string> {
  const path = await createUnique(folder, name, (target) =>
    copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE),
  );
  await rm(source, { force: true });
  return path;
}

export class ProjectFiles {
  /** Whether a file that is saved is of any use to the agent. */
  readonly keepsFiles: boolean = true;

  constructor(
    readonly project: Project,
    readonly home: Home,
  ) {}

  /** A file that an agent may hand to a page. */
  readable(given: string): string {
    return this.describe(given).path;
  }

  describe(given: string): FileFacts {
    const path = this.#inside(given);
    const stats = statSync(path, { throwIfNoEntry: false });
    const secret =
      privateByName(path) ??
      privateByName(this.#spelt(given)) ??
      (stats?.isFile() && holdsPrivateKey(path, stats.size) && "a file that holds a private key");
    if (secret) {
      const next = "Nothing was done. If the site truly needs it, the owner can upload it themselves.";
      throw new Failure("policy", `${tail(clip(given, 300))} is ${secret}, and is never handed to a page. ${next}`);
    }
    if (stats?.isFile()) return { path, size: stats.size, stamp: stampOf(stats) };
    const problem = stats ? "is not a file" : "does not exist";
    throw new Failure(
      "not_found",
      `${tail(path)} ${problem}. Nothing was done. Relative paths start from ${this.project.base}.`,
    );
  }

  /** A path that an agent may save to. */
  writable(given: string): string {
    const path = this.#inside(given);
    // As spelt too: the folder may be a link to one with a plain name.
    const parts = [path, this.#spelt(given)].flatMap((one) =>
      relative(this.project.root, one).toLowerCase().split(sep),
    );
    if (parts.some((part) => GUARDED_FOLDERS.has(part)) && !isWithin(this.#ownFolder("output"), path)) {
      throw new Failure(
        "policy",
        `${tail(path)} is in a folder of settings or history. Nothing was done. Choose another filename.`,
      );
    }
    const existing = lstatSync(path, { throwIfNoEntry: false });
    if (existing && written.get(path) !== stampOf(existing)) {
      throw new Failure(
        "policy",
        `${tail(path)} exists, and is not a file that tabwarden has just written. Nothing was done. Choose another filename.`,
      );
    }
    return path;
  }

  /** Saves under the name that the agent gave, or else in the output folder. Returns the path. */
  async save(given: string | undefined, fallbackName: string, data: Buffer | string): Promise<string> {
    try {
      if (given === undefined) {
        return await createUnique(await this.#prepared("output"), fallbackName, (path) =>
          writeFile(path, data, { flag: "wx" }),
        );
      }
      const path = this.writable(given);
      await mkdir(dirname(path), { recursive: true });
      await rm(path, { force: true });
      await writeFile(path, data, { flag: "wx" });
      setBounded(written, path, stampOf(await stat(path)), 5000);
      return path;
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure("error", `the file was not saved: ${messageOf(error)}. Choose another filename, or make room.`);
    }
  }

  async keepDownload(source: string, name: string): Promise<string> {
    return moveInto(await this.#prepared("downloads"), name, source);
  }

  #ownFolder(kind: "output" | "downloads"): string {
    return join(this.project.root, ".tabwarden", kind);
  }

  /** Where a project takes no files, or its folder leads elsewhere, they stay in the home. */
  async #prepared(kind: "output" | "downloads"): Promise<string> {
    const folder = this.#ownFolder(kind);
    if (this.project.noFiles || realPath(folder) !== folder) return this.home.folder(kind);
    if (await mkdir(folder, { recursive: true })) await writeFile(join(folder, ".gitignore"), "*\n");
    return folder;
  }

  #spelt(given: string): string {
    return resolve(this.project.base, expandTilde(given));
  }

  #inside(given: string): string {
    const { root, noFiles } = this.project;
    if (noFiles)
      throw new Failure(
        "policy",
        `no files can be reached: ${noFiles}. Nothing was done. Start the client inside a project's folder.`,
      );
    if (
      given.includes("\0") ||
      given.length > 1000 ||
      given.split(/[/\\]/).some((part) => Buffer.byteLength(part) > 255)
    )
      throw new Failure(
        "bad_input",
        "that path is too long, or holds a zero byte. Nothing was done. Use a plainer one.",
      );
    const path = realPath(this.#spelt(given));
    const home = realPathOrSelf(this.home.path);
    if (isWithin(root, path) && !isWithin(home, path)) return path;
    const where = isWithin(home, path) ? "in tabwarden's home" : `outside the project ${root}`;
    throw new Failure(
      "policy",
      `${tail(clip(given, 300))} is ${where}. Nothing was done. Use a path inside the project.`,
    );
  }
}
