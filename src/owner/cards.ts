import { tail } from "../core/text.js";
import type { OwnerRequest } from "./requests.js";

/** A request as the owner reads it. */
export function cardLines({ id, summary, details, project, tab }: OwnerRequest): string[] {
  const where = `in ${tail(project)}${tab ? `, tab ${tab}` : ""}`;
  return [`${id} ${summary}`, ...[...details, where].map((line) => `    ${line}`)];
}
