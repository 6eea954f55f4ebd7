import type * as z from "zod";
import { Failure } from "./errors.js";
import { clip, squash, tail } from "./text.js";

const MAX_ISSUES = 3;

/** One line. `spellings` gives the names under which the user knows the fields, such as `--all-tabs`. */
export function badInput({ issues }: z.ZodError, next: string, spellings: Record<string, unknown> = {}): Failure {
  const problems = issues.slice(0, MAX_ISSUES).map(({ path: [field], message }) => {
    const plain = message.replace(/^Invalid (input|option): /, "").replace(/\.$/, "");
    const problem = plain.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
    return typeof field === "string" ? `${spellings[field] ?? field}: ${problem}` : problem;
  });
  return new Failure("bad_input", `${tail(clip(squash(problems.join("; ")), 500))}. ${next}`);
}
