import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Failure } from "../core/errors.js";
import { expandTilde, type Home, realPathOrSelf } from "./home.js";

export interface Project {
  root: string;
  /** What relative paths start from. */
  base: string;
  /** Why agents may reach no files here, if so. */
  noFiles?: string;
}

/** Whether a path is a folder or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

function nearestProject(start: string, home: Home): string {
  const homes = [home.path, join(homedir(), ".tabwarden")].map(realPathOrSelf);
  for (let folder = start; ; folder = dirname(folder)) {
    const own = join(folder, ".tabwarden");
    const marked = existsSync(own) && !homes.includes(realPathOrSelf(own));
    if (marked || existsSync(join(folder, ".aiwg")) || existsSync(join(folder, ".git"))) return folder;
    // Or deleting a policy's folder would end the project, and its rules with it.
    if (existsSync(home.trustRecord(folder, "policy"))) return folder;
    if (folder === dirname(folder)) return start;
  }
}

function isTooWide(root: string): boolean {
  return root === dirname(root) || isWithin(root, realPathOrSelf(homedir()));
}

export function findProject(workingDirectory: string, named: string | undefined, home: Home): Project {
  const cwd = realPathOrSelf(workingDirectory);
  const around = nearestProject(cwd, home);
  const root = named === undefined ? around : realPathOrSelf(resolve(cwd, expandTilde(named)));
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Failure(
      "bad_input",
      `the project ${root} is not a folder. Nothing was done. Pass an existing folder to --project.`,
    );
  }
  const project = { root, base: isWithin(root, cwd) ? cwd : root };
  if (isTooWide(root)) return { ...project, noFiles: `the project is ${root}, which holds all of the user's files` };
  const near = isWithin(root, cwd) || (!isTooWide(around) && isWithin(around, root));
  if (near || existsSync(home.trustRecord(root, "folder"))) return project;
  return {
    ...project,
    noFiles: `--project ${root} is away from the working directory, and the owner has not run tabwarden trust there`,
  };
}
