// What the stand-ins share. They run under the browser's check for side effects, which also stops spreading an
// object, assigning to a variable of an enclosing function, private fields and generators.
const outside = { touched: false };

/** Ends a read-only run in a way that its script cannot catch: this write is a side effect. */
export function halt(): never {
  outside.touched = true;
  throw new Error("this needs the page's own world");
}

export function replaceMethods<T extends object>(owner: T, methods: object & ThisType<T>): void {
  for (const [name, value] of Object.entries(methods))
    Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}

/** Reading such a property runs `get`, and writing it halts. */
export function trap(owner: object, name: string, get: () => unknown = halt): void {
  Object.defineProperty(owner, name, { get, set: halt, configurable: true });
}
