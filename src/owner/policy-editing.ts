// Policy files as text, for the owner to read and edit.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { Failure, messageOf } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { readText } from "../store/yaml-file.js";
import { PolicyFile } from "./policy-file.js";
import { projectPolicyPaths } from "./project-policy.js";

const MAX_SHOWN = 20_000;

function problemIn(path: string): string | undefined {
  const file = new PolicyFile(path);
  file.refresh();
  return file.problem;
}

function textOf(path: string): string {
  try {
    return readText(path);
  } catch (error) {
    return `# ${messageOf(error)}`;
  }
}

export function homePolicy(home: Home): { path: string; text: string; problem: string | null } {
  const path = home.file("policy.yaml");
  return { path, text: textOf(path), problem: problemIn(path) ?? null };
}

export function projectPolicyFiles(project: string): { path: string; text: string }[] {
  const paths = Object.values(projectPolicyPaths(project)).filter((path) => existsSync(path));
  return paths.map((path) => ({ path, text: textOf(path).slice(0, MAX_SHOWN) }));
}

/** Text that is no valid policy never reaches the file. */
export function saveHomePolicy(home: Home, text: string, was: string): void {
  const [path, draft] = [home.file("policy.yaml"), home.file("policy-draft.yaml")];
  if (textOf(path) !== was) {
    const next = "Nothing was saved. Copy your text, reload, and edit it again.";
    throw new Failure("not_applied", `policy.yaml has changed since you began to edit it. ${next}`);
  }
  writeFileSync(draft, text, { mode: 0o600 });
  const problem = problemIn(draft);
  rmSync(draft);
  if (problem) throw new Failure("bad_input", `${problem.replace(`${draft}:`, "line ")} Nothing was saved.`);
  writeFileAtomic.sync(path, text, existsSync(path) ? {} : { mode: 0o600 });
}
