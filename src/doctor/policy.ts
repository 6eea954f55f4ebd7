import { Policies } from "../owner/policies.js";
import type { Home } from "../store/home.js";
import { findProject } from "../store/project.js";

/** Throws if a policy file is broken, and otherwise gives what deserves a warning. */
export function policyWarnings(home: Home): string[] {
  const { root } = findProject(process.cwd(), undefined, home);
  const { problems, warnings, untrusted } = new Policies(home, { remembers: false }).report(root);
  if (problems.length > 0) throw new Error(problems.join(" "));
  if (untrusted.length === 0) return warnings;
  return [...warnings, `this project's policy waits for you (${untrusted.join("; ")}). Run: tabwarden trust`];
}
