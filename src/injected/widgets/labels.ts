// What a person would call a field.
import { squash } from "../../core/text.js";
import { holds, isElement, matches, parentOf } from "../dom.js";
import { GROUP } from "./groups.js";
import { crossOfChip, hidesItself, inside, piecesIn, referenced, textOf } from "./looks.js";
import { CONTROL, type Field, isKeySink, labelsFor, type Survey, TOGGLE } from "./survey.js";

const MAX_LABEL = 200;

/** A label without its star, colon or "(optional)". */
export function bare(label: string): string {
  return squash(label)
    .replace(/^[*\s]+/, "")
    .replace(/([\s*:：＊†]|\((required|optional)\))+$/i, "");
}

/** The form in which labels are compared. */
export function labelKey(label: string): string {
  return squash(
    bare(label)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[*:?>›'’]/g, " "),
  );
}

/** A label's whole text, then its first line: a hint often follows within it. */
function wordings(label: Element, { frame }: Field): string[] {
  const pieces = piecesIn(label, (part) => part === frame || matches(part, `${CONTROL}, button, [role=alert]`));
  const lead = label.firstChild instanceof Text ? [label.firstChild.data] : [];
  return [pieces.join(" "), ...pieces.slice(0, 1), ...lead];
}

function captionsOf(group: Element): Element[] {
  return [...referenced(group, "aria-labelledby"), ...group.querySelectorAll(":scope > legend")];
}

function declared(field: Field): string[] {
  const { face, native, frame, members } = field;
  const inner = members.length === 0 && !matches(face, "input") ? [...face.querySelectorAll("input, textarea")] : [];
  const first = members[0] && !matches(members[0], TOGGLE) ? [members[0]] : [];
  // A group with no container of its own goes by its first member, whose label is not the group's.
  const parts = members.includes(face) ? [] : [...(native ? [native] : []), face, ...inner];
  const wrapper = members.length === 0 ? inside(face, "label:not([for])") : undefined;
  const labels = [
    ...[...parts, ...(members.length > 0 ? first : [frame])].flatMap(labelsFor),
    ...parts.flatMap(captionsOf).filter((label) => members.length > 0 || !holds(face, label)),
    ...(wrapper ? [wrapper] : []),
  ];
  return labels.flatMap((label) => wordings(label, field));
}

/** The text that stands before a field, with no other field between them. */
function preceding(field: Field, survey: Survey): string[] {
  const { frame, native, members } = field;
  const own = Math.max(1, members.length);
  const wrapped = members[0] && (inside(members[0], "label") ?? members[0]);
  let level: Element | null = wrapped ?? frame;
  for (let depth = 0; level && depth < 8; depth++, level = parentOf(level)) {
    const found: string[] = [];
    for (let node = level.previousSibling; node && found.length < 4; node = node.previousSibling) {
      if (node instanceof Text && /[\p{L}\d]/u.test(node.data)) found.push(node.data);
      if (!isElement(node) || node === native || hidesItself(node)) continue;
      if (survey.fieldsIn(node) > 0 || (node instanceof HTMLLabelElement && node.control && node.control !== native))
        return found;
      if (matches(node, "button, [role=toolbar], [aria-live], :not(label):has(button ~ button)") || crossOfChip(node))
        continue;
      found.push(...wordings(node, field).filter((text) => /[\p{L}\d]/u.test(text)));
      if (matches(node, "label, legend, th, dt, h1, h2, h3, h4")) break;
    }
    if (found.length > 0) return found;
    const parent = parentOf(level);
    // A field that leads its container may still be named from outside, as a table's cell is.
    if (!parent || matches(parent, "form, body") || (survey.fieldsIn(parent) > own && depth > 3)) break;
  }
  return [];
}

function following({ face, members }: Field): string[] {
  if (members.length > 0) return [];
  const next = face.nextSibling?.textContent?.trim() ? face.nextSibling : face.nextElementSibling;
  const isLabel = next instanceof HTMLLabelElement && !next.control && !face.previousElementSibling;
  return next && (matches(face, TOGGLE) || isLabel) ? [next.textContent ?? ""] : [];
}

function columnHeader({ face }: Field): string[] {
  const cell = face.closest("td");
  const header = cell?.closest("table")?.rows[0]?.cells[cell.cellIndex];
  return header?.localName === "th" ? [textOf(header)] : [];
}

/** Its names in tiers, the surest first. */
export function namesOf(field: Field, survey: Survey): string[][] {
  const { face, native } = field;
  const attribute = (...names: string[]): string[] =>
    [native, face].flatMap((part) => names.map((name) => part?.getAttribute(name) ?? ""));
  const usable = (names: string[]): string[] => names.map(bare).filter((name) => name && name.length <= MAX_LABEL);
  const labels = usable(declared(field));
  const near = labels.length > 0 ? [] : usable([...following(field), ...preceding(field, survey)]);
  const spoken = field.members.includes(face) ? [] : usable(attribute("aria-label"));
  // A widget's own `aria-label` is often a stock phrase, such as "Search".
  const isStock = (native !== undefined && !native.ariaLabel) || isKeySink(face);
  const main = [...labels, ...(isStock ? [...near.slice(0, 1), ...spoken] : spoken)];
  const group = inside(parentOf(face), GROUP);
  const captions = usable(group ? [...captionsOf(group).map((one) => textOf(one)), group.ariaLabel ?? ""] : []);
  const alone = group && survey.fieldsIn(group) <= Math.max(1, field.members.length);
  return [
    main,
    [...near, ...(alone ? captions : [])],
    usable([...attribute("placeholder", "aria-placeholder", "data-placeholder", "title"), ...columnHeader(field)]),
    captions.flatMap((caption) => [...main, ...near].map((name) => `${caption} ${name}`)),
  ];
}

export function labelOf(field: Field, survey: Survey): string {
  return namesOf(field, survey).flat()[0] ?? (field.native ?? field.face).getAttribute("name") ?? "";
}

/** Whether its label marks it with a star. */
export function isStarred(field: Field): boolean {
  return declared(field).some((label) => /^\s*\*|\*[\s:]*$/.test(label));
}
