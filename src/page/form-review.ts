// A form as its page holds it, set against what was asked of each field.
import { excerpt, MASK, quote } from "../core/text.js";
import type { ReviewedField } from "../injected/widgets/messages.js";
import type { Asked } from "./asked.js";
import { ifGone, type PageDocument } from "./document.js";
import type { Target } from "./locate.js";
import { compareReadback } from "./readback.js";
import type { Visit } from "./visit.js";

export interface FieldState {
  ref: number;
  label: string;
  /** For a password, only a mask. */
  value: string;
  masked: boolean;
  required: boolean;
  empty: boolean;
  /** What the browser or the page says is wrong with it. */
  message?: string;
  /** The page marks it as invalid. */
  flagged: boolean;
  /** What the last fill asked it to hold. */
  asked?: string;
  /** It holds something else than was asked. The page's formatting is no difference. */
  differs: boolean;
}

function askedOf(field: ReviewedField, all: readonly ReviewedField[], asked: readonly Asked[]): Asked | undefined {
  const owns = ({ parts }: ReviewedField, { id }: Asked): boolean => parts.some((part) => part.id === id);
  const replaces = (one: Asked): boolean =>
    one.name !== "" &&
    one.name === field.line.name &&
    !all.some((other) => owns(other, one) || (other !== field && other.line.name === one.name));
  return asked.findLast((one) => owns(field, one)) ?? asked.findLast(replaces);
}

function differs(field: ReviewedField, { id, value, accepted }: Asked): boolean {
  const held = field.parts.find((part) => part.id === id)?.value ?? field.value;
  if (field.value === accepted) return false;
  if (field.masked) return held !== (accepted ?? value);
  return held.trim() !== accepted?.trim() && compareReadback(value, held) === "different";
}

async function reviewDocument(visit: Visit, document: PageDocument, near: number | null): Promise<FieldState[]> {
  const { page } = visit;
  const { fields, frames } = await visit.ask(document, "review", near);
  const asked = page.asked.in(document);
  const states = fields.map((field): FieldState => {
    const { line, parts: _, ...state } = field;
    const wanted = askedOf(field, fields, asked);
    const shown = (value: string): string => (field.masked && value ? MASK : value);
    return {
      ...state,
      ref: page.refs.refOf(document, line) ?? 0,
      value: shown(field.value),
      ...(wanted && { asked: shown(wanted.value) }),
      differs: wanted !== undefined && differs(field, wanted),
    };
  });
  // Only frames that the last look covered: policy has judged those.
  const inner = page.seen.documents.filter(({ frame, stalled }) => frames.includes(frame.id) && !stalled);
  const framed = await Promise.all(inner.map((child) => reviewDocument(visit, child, null).catch(ifGone)));
  return [...states, ...framed.flatMap((found) => found ?? [])];
}

/** Every field of the form around `near`, or of the whole page, frames included. */
export async function reviewForm(visit: Visit, near?: Target): Promise<FieldState[]> {
  return reviewDocument(visit, near?.document ?? (await visit.mainDocument()), near?.handle ?? null);
}

export function faultsOf({ required, empty, message }: FieldState): string[] {
  return [...(required && empty ? ["required, still empty"] : []), ...(message ? [`invalid: ${quote(message)}`] : [])];
}

/** A line a field: `- "Email" [ref=e4]: "ada@example" (differs: asked "ada@example.org")`. */
export function reviewLines(fields: readonly FieldState[], longest = 200): string[] {
  return fields.map((field) => {
    const { ref, label, value, masked, asked = "", differs } = field;
    const shown = (text: string): string => (masked && text ? MASK : quote(excerpt(text, longest)));
    const remarks = [...(differs ? [`differs: asked ${shown(asked)}`] : []), ...faultsOf(field)];
    const head = `- ${quote(excerpt(label, 80))} [ref=e${ref}]: ${shown(value)}`;
    return remarks.length > 0 ? `${head} (${remarks.join("; ")})` : head;
  });
}
