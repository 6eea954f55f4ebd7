import { clip, tail } from "../core/text.js";
import type { OwnerRequest } from "./requests.js";

const MAX_QUESTION = 4000;

/** For a program that shows the owner one text: a yes must not be given without the values. */
export function wholeQuestion({ summary, details }: OwnerRequest): string {
  return clip([summary, ...details].join("; "), MAX_QUESTION);
}

/** A request as the owner reads it. */
export function cardLines({ id, summary, details, project, tab }: OwnerRequest): string[] {
  const where = `in ${tail(project)}${tab ? `, tab ${tab}` : ""}`;
  return [`${id} ${summary}`, ...[...details, where].map((line) => `    ${line}`)];
}
