import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { expandTilde, Home, realPathOrSelf } from "../store/home.js";
import { isWithin } from "../store/project.js";

const VARIABLE = /\$\{(\w+)(?::?-[^}]*)?\}|\$(?:env:)?(\w+)|%(\w+)%/g;
const MAX_PATH = 4096;

/** With links followed, as far as the path exists. */
function real(path: string): string {
  const above = dirname(path);
  return existsSync(path) || above === path ? realPathOrSelf(path) : join(real(above), basename(path));
}

function variable(name: string, cwd: string): string | undefined {
  if (name === "TABWARDEN_HOME") return new Home().path;
  if (name === "PWD") return cwd;
  return name === "HOME" || name === "USERPROFILE" ? homedir() : undefined;
}

/** The path that a word would name. */
export function pathOf(word: string, cwd: string): string {
  const expanded = word.replace(VARIABLE, (all, braced, bare, dos) => variable(braced ?? bare ?? dos, cwd) ?? all);
  return resolve(cwd, expandTilde(expanded));
}

/** The usual home counts too: the client's environment may differ from its server's. `output` holds agents' own files. */
const HOMES = [new Home(), new Home(join(homedir(), ".tabwarden"))].map((home) => ({
  root: real(home.path),
  output: real(home.folder("output")),
}));

export function isInHome(word: string, cwd: string): boolean {
  if (word.length > MAX_PATH) return false;
  const path = real(pathOf(word, cwd));
  return HOMES.some(({ root, output }) => isWithin(root, path) && !isWithin(output, path));
}
