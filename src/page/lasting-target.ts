// A way to name an element that, unlike a ref or a point, still works on the page's next load.
import { Failure } from "../core/errors.js";
import type { Purpose } from "../injected/protocol.js";
import { reviewForm } from "./form-review.js";
import { locate, parseRef, type Target } from "./locate.js";
import type { Visit } from "./visit.js";

export function isFleeting(target: string): boolean {
  return parseRef(target) !== undefined || /^\s*@\s*-?[\d.]+\s*,/.test(target);
}

async function leadsTo(visit: Visit, candidate: string, purpose: Purpose, element: Target): Promise<boolean> {
  if (!candidate || isFleeting(candidate)) return false;
  try {
    const { document, line } = await locate(visit, candidate, purpose);
    return document === element.document && line.id === element.line.id;
  } catch (error) {
    if (error instanceof Failure && !visit.deadline.aborted) return false;
    throw error;
  }
}

/** The element's name or label if that means it alone, or else a selector that does. A spot on a canvas has neither. */
export async function lastingTarget(visit: Visit, given: Target, purpose: Purpose): Promise<string | undefined> {
  const ref = visit.page.refs.refOf(given.document, given.line);
  if (ref === undefined || (given.point && given.line.role === "canvas")) return undefined;
  const element = given.point ? await locate(visit, `e${ref}`, purpose) : given;
  const { document, handle, line } = element;
  if (await leadsTo(visit, line.name ?? "", purpose, element)) return line.name;
  const label =
    purpose === "fill" ? (await reviewForm(visit, element)).find((field) => field.ref === ref)?.label : line.value;
  for (const candidate of [label ?? "", ...(await visit.ask(document, "selectorsFor", handle))])
    if (await leadsTo(visit, candidate, purpose, element)) return candidate;
  return undefined;
}
