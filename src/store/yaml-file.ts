// Reading a YAML file that a person wrote, with errors that name the file, the line, the key and the mend.
import { readFileSync, statSync } from "node:fs";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import * as z from "zod";
import { Failure, messageOf, systemCode } from "../core/errors.js";
import { nearest } from "../core/nearest.js";

export const MAX_YAML_BYTES = 1_000_000;

/** Windows editors and PowerShell write UTF-16, and byte-order marks. */
function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString("hex");
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8")
    .decode(bytes)
    .replace(/\r\n?/g, "\n");
}

export function readText(path: string): string {
  try {
    // A project's file may be anything, and a pipe or a device would never end.
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_YAML_BYTES) throw new Error("it is not a plain file of at most 1 MB");
    return decode(readFileSync(path));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return "";
    throw new Failure("bad_input", `${path} cannot be read: ${messageOf(error)}`);
  }
}

/** Every key that a schema knows, as a path. The names in a map of free names are taken from the path `near`. */
function knownKeys(schema: z.core.$ZodType, near: PropertyKey[], prefix: string[] = []): string[][] {
  if (schema instanceof z.ZodPrefault || schema instanceof z.ZodDefault || schema instanceof z.ZodOptional)
    return knownKeys(schema.unwrap(), near, prefix);
  if (schema instanceof z.ZodPipe) return knownKeys(schema.out, near, prefix);
  if (schema instanceof z.ZodArray)
    return knownKeys(schema.element, near, [...prefix, String(near[prefix.length] ?? 0)]);
  if (schema instanceof z.ZodRecord)
    return knownKeys(schema.valueType, near, [...prefix, String(near[prefix.length] ?? "NAME")]);
  if (!(schema instanceof z.ZodObject)) return [];
  return Object.entries(schema.shape).flatMap(([key, inner]) => [
    [...prefix, key],
    ...knownKeys(inner, near, [...prefix, key]),
  ]);
}

const YES_OR_NO: Record<string, string | undefined> = { yes: "true", on: "true", no: "false", off: "false" };

function explain(issue: z.core.$ZodIssue, schema: z.ZodType): { path: PropertyKey[]; problem: string } {
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const keys = knownKeys(schema, issue.path);
    const siblings = keys.filter((path) => path.slice(0, -1).join() === issue.path.join());
    const spell = (path: string[]): string => path.at(-1) ?? "";
    const [meant] = [...nearest(key, keys, { spell, tolerance: 0 }), ...nearest(key, siblings, { spell })];
    return {
      path: [...issue.path, key],
      problem: `is not a known key${meant ? `; did you mean ${meant.join(".")}?` : "."}`,
    };
  }
  if (issue.code === "invalid_value") {
    const values = issue.values.map(String);
    const given = String(issue.input);
    return {
      path: issue.path,
      problem: `must be one of ${values.join(", ")}; did you mean ${nearest(YES_OR_NO[given.toLowerCase()] ?? given, values)[0]}?`,
    };
  }
  const wanted: Record<string, string> = {
    boolean: "true or false",
    array: "a list, such as [a, b]",
    object: "a map of keys",
    string: "text",
    int: "a whole number",
  };
  if (issue.code === "invalid_type")
    return { path: issue.path, problem: `must be ${wanted[issue.expected] ?? `a ${issue.expected}`}.` };
  if (issue.code === "too_small") return { path: issue.path, problem: `must be at least ${issue.minimum}.` };
  return { path: issue.path, problem: issue.message };
}

/** A key with nothing after it, as when its lines are commented out, has no value; its spelling is still checked. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== "object" || value === null) return value ?? undefined;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutNulls(item)]));
}

/** Where a key is written, or else the nearest key above it. */
function offsetOf(document: Document, keys: PropertyKey[]): number {
  if (keys.length === 0) return 0;
  const parent = document.getIn(keys.slice(0, -1), true);
  const key = isMap(parent)
    ? parent.items.find((item) => isScalar(item.key) && String(item.key.value) === keys.at(-1))?.key
    : undefined;
  const node = key ?? document.getIn(keys, true);
  return isNode(node) ? (node.range?.[0] ?? 0) : offsetOf(document, keys.slice(0, -1));
}

export interface Leniency {
  /** Keys may be in upper case, and spaces may be the no-break ones of text copied from a web page. */
  loosely?: boolean;
  /** A number that would not be written back the same, such as a postcode `01234` or a price `1.50`, is text. */
  numbersAsWritten?: boolean;
  /** Takes the message about an unknown key, which is then skipped. */
  onUnknownKey?: ((warning: string) => void) | undefined;
}

/** A missing file reads as an empty one. */
export function readYaml<T>(path: string, schema: z.ZodType<T>, leniency: Leniency = {}): T {
  const { loosely, numbersAsWritten, onUnknownKey } = leniency;
  const lineCounter = new LineCounter();
  const text = loosely ? readText(path).replaceAll("\u00a0", " ") : readText(path);
  const spell = (key: unknown): unknown => {
    const name = isScalar(key) ? key.value : key;
    return loosely && typeof name === "string" ? name.toLowerCase() : name;
  };
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    uniqueKeys: (a, b) => spell(a) === spell(b),
  });
  const fail = (offset: number, problem: string): Failure =>
    new Failure("bad_input", `${path}:${lineCounter.linePos(offset).line}: ${problem}`);
  const unquoted = (offset: number): Failure | undefined => {
    const word = /^\*[^\s,\]}]*/.exec(text.slice(offset, offset + 200))?.[0];
    return word ? fail(offset, `${word} needs quotes around it: "${word}".`) : undefined;
  };
  const [syntaxError] = document.errors;
  if (syntaxError) {
    const [offset] = syntaxError.pos;
    throw unquoted(offset) ?? fail(offset, `${syntaxError.message}. Mend the YAML on that line.`);
  }
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document)) throw unquoted(alias.range?.[0] ?? 0);
    },
    Scalar(_, node) {
      if (numbersAsWritten && typeof node.value === "number" && String(node.value) !== node.source)
        node.value = node.source;
    },
    Pair(_, { key }) {
      if (isScalar(key)) key.value = spell(key);
    },
  });

  for (;;) {
    const parsed = schema.safeParse(withoutNulls(document.toJS()) ?? {}, { reportInput: true });
    if (parsed.success) return parsed.data;
    const issue = parsed.error.issues[0] as z.core.$ZodIssue;
    const { path: keys, problem } = explain(issue, schema);
    // A missing space makes an address part of its key, and an address may hold a token.
    const key = keys.join(".").replace(/:\/\/.*/s, "://…");
    const failure = fail(offsetOf(document, keys), `${key || "the file"} ${problem}`);
    const isSkipped =
      onUnknownKey && issue.code === "unrecognized_keys" && document.hasIn(keys) && document.deleteIn(keys);
    if (!isSkipped) throw failure;
    onUnknownKey(failure.message);
  }
}
