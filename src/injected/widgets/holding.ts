// The fields that the daemon is working on. A widget is surveyed once, while it is closed.
import { setBounded } from "../../core/bounded.js";
import { clip } from "../../core/text.js";
import { hold, nodeFor, Refusal } from "../kit.js";
import type { Held } from "../protocol.js";
import { grouped } from "./groups.js";
import { labelOf } from "./labels.js";
import { type Field, Survey } from "./survey.js";

export interface Work {
  field: Field;
  label: string;
  /** What showed before the widget was opened. */
  shownBefore?: WeakSet<Element>;
  /** The options as last listed. */
  options: Element[];
}

const works = new Map<number, Work>();

export function held(element: Element): Held {
  return hold(nodeFor(element));
}

/** Holds a field under its label: a widget's own name is often just its value. */
export function holdField(field: Field, survey: Survey, amongOthers = false): Held {
  const { handle, line } = hold(nodeFor(field.face), { amongOthers });
  const label = labelOf(field, survey);
  const role = line.role === "generic" && field.members.length > 0 ? "group" : line.role;
  setBounded(works, handle, { field, label, options: [] }, 40);
  return { handle, line: { ...line, role, ...(label && { name: clip(label, 80) }) } };
}

export function knownField(handle: number): Field | undefined {
  return works.get(handle)?.field;
}

/** Follows a widget that the page has drawn anew. */
export function workOn(handle: number): Work {
  const work = works.get(handle);
  if (work?.field.face.isConnected) return work;
  const survey = new Survey();
  const successors = grouped(survey).filter((field) => work?.label && labelOf(field, survey) === work.label);
  if (!work || successors.length !== 1) throw new Refusal("stale_ref", "the field left the page during the call");
  return Object.assign(work, { field: successors[0] });
}
