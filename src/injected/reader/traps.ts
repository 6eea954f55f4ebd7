// What a read-only run must not see, and what it would see wrongly from a world that is not the page's.
import { halt, replaceMethods, trap } from "./halt.js";
import type { Survey } from "./survey.js";

export interface Arming extends Survey {
  /** The page's top-level `let`, `const` and `class` names, which are not on its `window`. */
  lexical: string[];
  /** Cookies and storage throw in place of halting, which tells whether they are what halted a run. */
  storageThrows: boolean;
}

/** Script cannot redefine these, in any world. */
const FIXED = new Set(["window", "document", "location", "top", "undefined", "globalThis", "console"]);
const { defineProperty, getOwnPropertyDescriptor } = Object;
const { deleteProperty } = Reflect;
const global = window;
const own = new Set(Object.getOwnPropertyNames(window));
const covered = new Map<string, PropertyDescriptor | undefined>();
let added = new Map<string, Set<string>>();
let storageThrows = false;

function readStorage(): never {
  if (storageThrows) throw new Error("storage");
  return halt();
}

function addedTo(object: unknown): Set<string> | undefined {
  if (object === navigator) return added.get("navigator");
  return object instanceof Node ? added.get(String(object.nodeName)) : undefined;
}

/** A property that this world lacks reads as undefined, unless the page has given it to such an object. */
function watchMisses(prototype: object): void {
  const watcher = new Proxy(Object.getPrototypeOf(prototype), {
    get: (rest, name, object) =>
      name === "__proto__" || (typeof name === "string" && !(name in rest) && addedTo(object)?.has(name))
        ? halt()
        : rest[name],
    has: (rest, name) => name in rest || ([...added.values()].some((names) => names.has(String(name))) && halt()),
    ownKeys: halt,
  });
  Object.setPrototypeOf(prototype, watcher);
}

function watchListings(owner: object, names: string[]): void {
  for (const name of names) {
    const list: (...given: unknown[]) => unknown = Object(owner)[name];
    const watched = (object: unknown, key?: unknown): unknown =>
      object === global || addedTo(object) ? halt() : list(object, key);
    replaceMethods(owner, { [name]: watched });
  }
}

export function setTraps(): void {
  trap(Document.prototype, "cookie", readStorage);
  for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches", "cookieStore", "sharedStorage"])
    trap(window, name, readStorage);
  for (const name of ["storage", "storageBuckets", "credentials"]) trap(Navigator.prototype, name, readStorage);
  // These lead to other tabs, where no traps are set.
  for (const name of ["opener", "documentPictureInPicture"]) trap(window, name);
  // Each world has handlers of its own.
  for (const owner of [window, ...[HTMLElement, SVGElement, Document, HTMLBodyElement].map((type) => type.prototype)])
    for (const name of Object.getOwnPropertyNames(owner)) if (/^on[a-z]+$/.test(name)) trap(owner, name);

  const value = getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
  defineProperty(HTMLInputElement.prototype, "value", {
    get(this: HTMLInputElement): unknown {
      const held: unknown = value?.get?.call(this);
      return held && this.type === "password" ? halt() : held;
    },
    set: halt,
  });

  watchListings(Object, ["keys", "values", "entries", "hasOwn", "getOwnPropertyNames", "getOwnPropertyDescriptor"]);
  watchListings(Reflect, ["ownKeys"]);
  replaceMethods(Object.prototype, {
    hasOwnProperty(name: PropertyKey): boolean {
      return addedTo(this)?.has(String(name)) ? halt() : getOwnPropertyDescriptor(this, name) !== undefined;
    },
  });
  watchMisses(Node.prototype);
  watchMisses(Navigator.prototype);
}

/** Takes away the traps for the page's globals, which may cover names that this world's own code uses. */
export function disarm(): void {
  for (const [name, descriptor] of covered) {
    if (descriptor) defineProperty(global, name, descriptor);
    else deleteProperty(global, name);
  }
  covered.clear();
}

export function arm(arming: Arming): void {
  storageThrows = arming.storageThrows;
  added = new Map(Object.entries(arming.added).map(([kind, names]) => [kind, new Set(names)]));
  const isData = (name: string): boolean =>
    /^[a-z]/.test(name) && typeof getOwnPropertyDescriptor(global, name)?.value === "object";
  const replaced = arming.replaced.filter((name) => !isData(name));
  const names = [...arming.globals.filter((name) => !own.has(name)), ...replaced, ...arming.lexical];
  for (const name of names) {
    const descriptor = getOwnPropertyDescriptor(global, name);
    if (FIXED.has(name) || covered.has(name) || descriptor?.configurable === false) continue;
    covered.set(name, descriptor);
    defineProperty(global, name, { get: halt, set: halt, configurable: true, enumerable: true });
  }
}
