// Knowing a row again in a file that was sorted, saved anew or edited since it was run.

import { foldName } from "../core/names.js";
import { digest, type Entry } from "./journal.js";
import type { Row } from "./sheet.js";

export interface RowIdentity {
  /** From the values that the playbook uses. Equal rows are numbered. */
  key: string;
  cells: string[];
}

export function identify(rows: readonly Pick<Row, "values" | "cells">[]): RowIdentity[] {
  const seen = new Map<string, number>();
  return rows.map(({ values, cells }) => {
    const filled = [...values].filter(([, value]) => value !== "").map(([name, value]) => `${foldName(name)}=${value}`);
    const content = digest(filled.sort());
    seen.set(content, (seen.get(content) ?? 0) + 1);
    // A spreadsheet that saves the file again drops leading zeros, and changes separators and case.
    const plain = cells.map((cell) => foldName(cell).replace(/^0+(?=\d)/, "")).filter(Boolean);
    return {
      key: `${content}-${seen.get(content)}`,
      cells: [...new Set(plain)].map((cell) => digest(cell).slice(0, 12)),
    };
  });
}

/** For each cell, the items that have it. */
function holders<T extends { cells: readonly string[] }>(items: Iterable<T>): Map<string, T[]> {
  const byCell = new Map<string, T[]>();
  for (const item of items) {
    for (const cell of item.cells) {
      const others = byCell.get(cell) ?? [];
      others.push(item);
      byCell.set(cell, others);
    }
  }
  return byCell;
}

/**
 * The rows that look like an edit of one that went through and is no longer in the file: they have all of its cells, or
 * half of them and one that no other row has, such as an address. Mending a row that the site turned down is no such edit.
 */
export function editedRows(rows: readonly RowIdentity[], entries: ReadonlyMap<string, Entry>): Set<string> {
  const keys = new Set(rows.map(({ key }) => key));
  const [inFile, inJournal] = [holders(rows), holders(entries.values())];
  const gone = [...entries].filter(([key, { sent, status }]) => sent && status !== "failed" && !keys.has(key));
  const edited = new Set<string>();
  for (const [, { cells }] of gone) {
    const shared = (row: RowIdentity): number => cells.filter((cell) => row.cells.includes(cell)).length;
    const own = cells.filter((cell) => inJournal.get(cell)?.length === 1 && inFile.get(cell)?.length === 1);
    const [rarest = []] = cells.map((cell) => inFile.get(cell) ?? []).sort((a, b) => a.length - b.length);
    const alike = [
      ...own.flatMap((cell) => inFile.get(cell) ?? []).filter((row) => 2 * shared(row) >= cells.length),
      ...rarest.filter((row) => shared(row) === cells.length),
    ];
    for (const { key } of alike) if (!entries.has(key)) edited.add(key);
  }
  return edited;
}
