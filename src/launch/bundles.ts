// Runs a bundle of `dist/` from the bytecode that the build kept for it, which spares a process a third of its start.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

export const CACHED = ["cli", "mcp", "daemon"] as const;
export type Cached = (typeof CACHED)[number];

function sourceOf(name: Cached): string {
  return join(__dirname, `${name}.cjs`);
}

/** V8 would take bytecode from a build of Node for another processor, and crash on it. */
export function cacheOf(name: Cached): string {
  return join(__dirname, `${name}.${process.version}-${process.platform}-${process.arch}.cache`);
}

/** V8 ignores bytecode of another version, or from a process with other flags, and compiles the source. */
export function compile(name: Cached, cachedData?: Buffer): Script {
  const filename = sourceOf(name);
  const source = `(function(require,module,exports,__filename,__dirname){${readFileSync(filename, "utf8")}\n})`;
  return new Script(source, { filename, cachedData });
}

function storedBytecode(name: Cached): Buffer | undefined {
  try {
    return readFileSync(cacheOf(name));
  } catch {
    return undefined;
  }
}

function requireBundle(id: string): unknown {
  const name = CACHED.find((one) => id === `./${one}.cjs`);
  return name ? run(name) : require(id);
}

/** Gives its exports. Each is run once in a process. */
export function run(name: Cached): unknown {
  const module = { exports: {} };
  const body = compile(name, storedBytecode(name)).runInThisContext();
  body(requireBundle, module, module.exports, sourceOf(name), __dirname);
  return module.exports;
}
