// Frameworks reuse a row's elements for another record. A row's key, the text that tells it from its neighbours,
// shows when that has happened.
import { forEachChild, isElement, matches, NEVER_RENDERED, selfAndAncestors } from "./dom.js";

export interface RowKey {
  row: WeakRef<Element>;
  pieces: string[];
  /** The pieces tell the row apart without their digits, so a count within them may change. */
  digitless: boolean;
}

const ROW = "tr, li, article, [role=row], [role=listitem], [role=option], [role=treeitem], [role=article]";
const MAX_PIECES = 24;
const NEIGHBOURS_EACH_WAY = 10;
const MAX_NESTED_ROWS = 3;
const MAX_ANCESTORS = 12;

let piecesCache = new Map<Element, string[]>();
let keyCache = new Map<Element, RowKey>();

/** Call whenever the document may have changed. */
export function forgetRows(): void {
  piecesCache = new Map();
  keyCache = new Map();
}

export function withoutDigits(text: string): string {
  return text.replace(/\d+/g, "#");
}

export function piecesOf(row: Element): string[] {
  const cached = piecesCache.get(row);
  if (cached) return cached;
  const pieces: string[] = [];
  const collect = (node: Node): void => {
    if (pieces.length >= MAX_PIECES) return;
    if (isElement(node)) {
      if (!NEVER_RENDERED.has(node.localName) && !matches(node, "select, textarea, [contenteditable]"))
        forEachChild(node, collect);
    } else if (node instanceof Text && /\S/.test(node.data)) {
      pieces.push(node.data.trim().slice(0, 200));
    }
  };
  collect(row);
  piecesCache.set(row, pieces);
  return pieces;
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
  return piecesOf(element)[0]?.split(/\s/, 1)[0] ?? "";
}

/** Whether a sibling of the same make holds a twin of the element, which makes a plain `div` a row. */
function repeats(candidate: Element, element: Element): boolean {
  const alike = neighboursOf(candidate, 1).filter((sibling) => sibling.classList[0] === candidate.classList[0]);
  if (candidate === element) {
    const listed = element.classList.length > 0 ? alike.length > 0 : neighboursOf(element, 2).length > 2;
    return listed && !matches(element, "a, button, input, select, textarea, [role]");
  }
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
    if (rows.length >= MAX_NESTED_ROWS || ++seen > MAX_ANCESTORS) break;
    if (matches(candidate, ROW) || (candidate.localName !== "td" && repeats(candidate, element))) rows.push(candidate);
  }
  return rows;
}

/** The row's distinctive pieces, up to the first with a letter. Later ones, such as a status, may change. */
function keyOf(row: Element): RowKey {
  const cached = keyCache.get(row);
  if (cached) return cached;
  const others = neighboursOf(row, NEIGHBOURS_EACH_WAY).flatMap(piecesOf);
  const distinctive = piecesOf(row).filter((piece) => !others.includes(piece));
  const worded = distinctive.findIndex((piece) => /\p{L}/u.test(piece));
  const pieces = distinctive.length > 0 ? distinctive.slice(0, Math.max(worded, 0) + 1) : piecesOf(row).slice(0, 3);
  const otherWords = others.map(withoutDigits);
  const digitless =
    worded >= 0 && others.length > 0 && !pieces.some((piece) => otherWords.includes(withoutDigits(piece)));
  const key = { row: new WeakRef(row), pieces: digitless ? pieces.map(withoutDigits) : pieces, digitless };
  keyCache.set(row, key);
  return key;
}

export function rowKeysOf(element: Element): RowKey[] {
  return rowsOf(element).map(keyOf);
}

export function stillInRows(element: Element, keys: readonly RowKey[]): boolean {
  const ancestors = keys.length > 0 ? [...selfAndAncestors(element)] : [];
  return keys.every(({ row, pieces, digitless }, index) => {
    const former = row.deref();
    // The nearest row must still hold the element. An outer one it may have left, as a dragged card does.
    if (!former || !ancestors.includes(former)) return index > 0;
    const present = digitless ? piecesOf(former).map(withoutDigits) : piecesOf(former);
    return pieces.every((piece) => present.includes(piece));
  });
}
