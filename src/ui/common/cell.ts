import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the components, which render again when it changes. */
export class Cell<T> {
  readonly #listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    if (value === this.value) return;
    this.value = value;
    for (const listener of this.#listeners) listener();
  }

  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  readonly use = (): T => useCell(this);
}

function useCell<T>(cell: Cell<T>): T {
  const [, setSeen] = useState(() => cell.value);
  useLayoutEffect(() => {
    const update = (): void => setSeen(() => cell.value);
    update();
    return cell.watch(update);
  }, [cell]);
  return cell.value;
}

/** A choice that this browser remembers, where it may. */
export function remembered<T extends string>(name: string, choices: readonly [T, ...T[]]): Cell<T> {
  const cell = new Cell(choices[0]);
  try {
    const kept = localStorage.getItem(name);
    cell.set(choices.find((choice) => choice === kept) ?? choices[0]);
    cell.watch(() => localStorage.setItem(name, cell.value));
  } catch {
    // Storage is forbidden, so the choice lasts until the page is left.
  }
  return cell;
}
