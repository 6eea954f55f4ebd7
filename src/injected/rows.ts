// Frameworks reuse a row's elements for another record. A row's key, the text that tells it from its neighbours,
// shows when that has happened.
import { hasLetter } from "../core/text.js";
import { forEachChild, isElement, matches, NEVER_RENDERED, selfAndAncestors } from "./dom.js";

interface Piece {
  text: string;
  /** It is a field's value, which the agent may be about to change. */
  editable: boolean;
}

export interface RowKey {
  row: WeakRef<Element>;
  /** Each distinctive piece, with its place among the row's pieces. */
  pieces: (Piece & { place: number })[];
  length: number;
  /** The pieces tell the row apart without the counts in them, so those may change. */
  countless: boolean;
}

const ROW = "tr, li, article, [role=row], [role=listitem], [role=option], [role=treeitem], [role=article]";
const CONTROL = "a, button, input, select, textarea, [role]";
const TEXT_FIELD = "textarea, input:not([type=checkbox], [type=radio], [type=hidden], [type=button], [type=submit])";
const MAX_PIECES = 24;
const NEIGHBOURS_EACH_WAY = 10;
const MAX_NESTED_ROWS = 3;
const MAX_ANCESTORS = 12;
const MAX_FLAT_ROW_NODES = 8;

/** All of a row's controls share its key. */
const keys = new WeakMap<Element, RowKey>();
let piecesCache = new Map<Element, Piece[]>();
let checked = new Set<RowKey>();

/** Call whenever the document may have changed. */
export function forgetRows(): void {
  piecesCache = new Map();
  checked = new Set();
}

/** "Apples: 2", "Inbox (3)" and "2 apples" without their counts. Any other number may be an id. */
function withoutCounts(text: string): string {
  return text.replace(/(?<=[:×(]\s*)\d{1,2}\b|^\d{1,2}(?=\s)/g, "#");
}

function collect(node: Node, pieces: Piece[]): void {
  const add = (text: string | null, editable = false): void => {
    if (text?.trim()) pieces.push({ text: text.trim().slice(0, 200), editable });
  };
  if (pieces.length >= MAX_PIECES) return;
  if (node instanceof Text) add(node.data);
  if (!isElement(node) || NEVER_RENDERED.has(node.localName) || node.localName === "select") return;
  if (node.localName === "img") add(node.getAttribute("alt"));
  else if (matches(node, TEXT_FIELD)) add((node as HTMLInputElement).value, true);
  else if (node.hasAttribute("contenteditable")) add(node.textContent, true);
  else forEachChild(node, (child) => collect(child, pieces));
}

function isTwin(a: Node | null, b: Element): a is Element {
  return (
    a instanceof Element &&
    a.localName === b.localName &&
    a.className === b.className &&
    a.textContent === b.textContent
  );
}

function nodesBeside(
  control: Element,
  step: "previousSibling" | "nextSibling",
): { between: Node[]; twin: Element | undefined } {
  const between: Node[] = [];
  let node = control[step];
  for (; node && !isTwin(node, control) && between.length < MAX_FLAT_ROW_NODES; node = node[step]) between.push(node);
  return { between, twin: isTwin(node, control) ? node : undefined };
}

/** A list may have no element for a row, only "Ann [Drop] Bob [Drop]". There the control stands for what precedes it. */
function isFlatRow(element: Element): boolean {
  return (
    matches(element, "a, button") &&
    Boolean(nodesBeside(element, "previousSibling").twin ?? nodesBeside(element, "nextSibling").twin)
  );
}

function contentOf(row: Element): Piece[] {
  const cached = piecesCache.get(row);
  if (cached) return cached;
  const pieces: Piece[] = [];
  const nodes = matches(row, "a, button") && !matches(row, ROW) ? nodesBeside(row, "previousSibling").between : [row];
  for (const node of nodes) collect(node, pieces);
  piecesCache.set(row, pieces);
  return pieces;
}

export function piecesOf(row: Element): string[] {
  return contentOf(row).map(({ text }) => text);
}

function neighboursOf(row: Element, eachWay: number): Element[] {
  const neighbours: Element[] = [];
  for (const step of ["previousElementSibling", "nextElementSibling"] as const) {
    let sibling = row[step];
    for (let taken = 0; sibling && taken < eachWay; taken++, sibling = sibling[step]) {
      if (sibling.localName === row.localName) neighbours.push(sibling);
    }
  }
  return neighbours;
}

function firstWord(element: Element): string {
  return /\S*/.exec((element.textContent ?? "").trimStart())?.[0] ?? "";
}

/** Whether a sibling of the same make holds a twin of the element, which makes a plain `div` a row. */
function repeats(candidate: Element, element: Element): boolean {
  if (candidate === element && matches(element, CONTROL)) return isFlatRow(element);
  const alike = neighboursOf(candidate, 1).filter((sibling) => sibling.classList[0] === candidate.classList[0]);
  if (candidate === element)
    return element.classList.length > 0 ? alike.length > 0 : neighboursOf(element, 2).length > 2;
  return alike.some((sibling) => {
    const twins = (sibling.shadowRoot ?? sibling).querySelectorAll(CSS.escape(element.localName));
    return twins.length <= MAX_PIECES && [...twins].some((twin) => firstWord(twin) === firstWord(element));
  });
}

/** The rows that hold an element, the nearest first. */
export function rowsOf(element: Element): Element[] {
  const rows: Element[] = [];
  let seen = 0;
  for (const candidate of selfAndAncestors(element)) {
    if (rows.length >= MAX_NESTED_ROWS || ++seen > MAX_ANCESTORS || candidate === document.body) break;
    if (matches(candidate, ROW) || (candidate.localName !== "td" && repeats(candidate, element))) rows.push(candidate);
  }
  return rows;
}

/** The row's distinctive pieces, up to the first with a letter. Later ones, such as a status, may change. */
function makeKey(row: Element): RowKey {
  const others: string[] = [];
  for (const neighbour of neighboursOf(row, NEIGHBOURS_EACH_WAY))
    for (const { text } of contentOf(neighbour)) others.push(text);
  const all = contentOf(row).map((piece, place) => ({ ...piece, place }));
  const distinctive = all.filter(({ text }) => !others.includes(text));
  const fixed = distinctive.filter(({ editable }) => !editable);
  const isWorded = ({ text }: Piece): boolean => hasLetter(text);
  // A row number says less than a field's value does, and words that cannot be edited say more.
  const telling = fixed.some(isWorded) && others.length > 0 ? fixed : distinctive;
  const worded = telling.findIndex(isWorded);
  const pieces = telling.length > 0 ? telling.slice(0, Math.max(worded, 0) + 1) : all.slice(0, 3);
  const counted = pieces.map(({ text }) => withoutCounts(text)).filter((text) => text.includes("#"));
  const countless =
    counted.length > 0 && others.length > 0 && !others.some((other) => counted.includes(withoutCounts(other)));
  return { row: new WeakRef(row), pieces, length: all.length, countless };
}

/** Whether a row shows the record that the key was made from. */
export function fits({ pieces, length, countless }: RowKey, row: Element): boolean {
  const spell = countless ? withoutCounts : String;
  const present = piecesOf(row).map((text) => spell(text));
  // A badge or a message may shift the pieces. With none gained or lost, each must be in its place.
  return pieces.every(({ text, place }) =>
    present.length === length ? present[place] === spell(text) : present.includes(spell(text)),
  );
}

export function rowKeysOf(element: Element): RowKey[] {
  return rowsOf(element).map((row) => {
    const known = keys.get(row);
    const key = known && (checked.has(known) || fits(known, row)) ? known : makeKey(row);
    keys.set(row, key);
    checked.add(key);
    return key;
  });
}

/** A field was edited in place, so its row is the same record under a new value. */
export function rekeyAfterEdit(field: Element): void {
  forgetRows();
  for (const row of selfAndAncestors(field)) {
    const key = keys.get(row);
    const onlyEdited = key && fits({ ...key, length: -1, pieces: key.pieces.filter(({ editable }) => !editable) }, row);
    if (onlyEdited) Object.assign(key, makeKey(row));
  }
}

export function stillInRows(element: Element, rowKeys: readonly RowKey[]): boolean {
  const ancestors = rowKeys.length > 0 ? [...selfAndAncestors(element)] : [];
  return rowKeys.every((key, index) => {
    const former = key.row.deref();
    // The nearest row must still hold the element. An outer one it may have left, as a dragged card does.
    return former && ancestors.includes(former) ? fits(key, former) : index > 0;
  });
}
