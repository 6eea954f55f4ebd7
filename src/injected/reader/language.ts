// Built-ins that the browser's check stops though they touch only what the script itself has made.
import { halt, replaceMethods, trap } from "./halt.js";
import { PureSearchParams, PureUrl } from "./url.js";

type Fields = Record<PropertyKey, unknown>;

const RealPromise = Promise;

/** All that a read-only run has of promises: a real one would go on after the check has ended. */
class Settled {
  constructor(readonly settledValue: unknown) {}

  static resolve(value: unknown): Settled {
    return new Settled(awaited(value));
  }

  static all(values: Iterable<unknown>): Settled {
    return new Settled(Array.from(values, awaited));
  }
}

function haltingConstructor(): never {
  return halt();
}

export function awaited(value: unknown): unknown {
  if (value instanceof Settled) return value.settledValue;
  return value instanceof RealPromise || typeof Object(value).then === "function" ? halt() : value;
}

export function assign(target: Fields, ...sources: unknown[]): Fields {
  for (const source of sources) {
    const fields: Fields = Object(source);
    for (const key of Object.keys(fields)) target[key] = fields[key];
  }
  return target;
}

export function standInForLanguage(): void {
  replaceMethods(Object, {
    assign,
    fromEntries(entries: Iterable<[PropertyKey, unknown]>): Fields {
      const made: Fields = {};
      for (const [key, value] of entries) made[key] = value;
      return made;
    },
  });
  replaceMethods(String.prototype, {
    matchAll(pattern: RegExp): Iterator<RegExpExecArray> {
      if (!(pattern instanceof RegExp && pattern.global) || pattern.lastIndex > 0) halt();
      const found: RegExpExecArray[] = [];
      for (let match = pattern.exec(String(this)); match; match = pattern.exec(String(this)))
        found.push(match[0] ? match : halt());
      return found.values();
    },
  });
  replaceMethods(Error.prototype, {
    toString(): string {
      return this.message ? `${this.name}: ${this.message}` : this.name;
    },
  });

  for (const name of ["then", "catch", "finally"]) {
    trap(RealPromise.prototype, name);
    trap(Settled.prototype, name);
  }
  for (const name of Object.getOwnPropertyNames(RealPromise)) if (!(name in Settled)) trap(Settled, name);
  trap(Array, "fromAsync");
  for (const name of ["FinalizationRegistry", "Atomics", "WebAssembly", "AsyncDisposableStack"]) trap(window, name);
  replaceMethods(window, {
    Promise: Object.setPrototypeOf(haltingConstructor, Settled),
    URL: PureUrl,
    URLSearchParams: PureSearchParams,
  });
}
