// One policy file, as it now stands on disk.
import { statSync } from "node:fs";
import * as z from "zod";
import { messageOf } from "../core/errors.js";
import { parsePattern } from "../policy/patterns.js";
import { CONFIRMABLE, MODES, type Settings, VERDICTS } from "../policy/settings.js";
import { readYaml } from "../store/yaml-file.js";

/** A file that is suddenly empty or gone may be in the middle of being saved, and gets this long. */
const SAVING_MS = 100;

function word<const T extends readonly [string, ...string[]]>(words: T): z.ZodType<T[number]> {
  return z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(words));
}

/** One string may stand where a list goes. */
function list<T>(item: z.ZodType<T>): z.ZodOptional<z.ZodType<T[]>> {
  const asList = (value: unknown): unknown[] => {
    if (Array.isArray(value)) return value.filter((one) => one !== undefined);
    return typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : [value];
  };
  return z.preprocess(asList, z.array(item)).optional();
}

const pattern = z.string().transform((text, context) => {
  try {
    return parsePattern(text).text;
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

const verdict = word(VERDICTS).optional();
const remark = z
  .preprocess((value) => (typeof value === "object" ? JSON.stringify(value) : String(value)), z.string())
  .optional();

export const settingsSchema = z.strictObject({
  mode: word(MODES).optional(),
  allow: list(pattern),
  deny: list(pattern),
  sensitive_patterns: list(pattern),
  confirm: list(word(CONFIRMABLE)),
  tools: z.strictObject({ upload: verdict, drag: verdict, dialog_accept: verdict, script: verdict }).optional(),
  dev_hosts: list(pattern),
  public_tools: list(
    z.strictObject({
      host: pattern,
      operator: remark,
      purpose: remark,
      input: remark,
      output: remark,
      terms: remark,
      side_effects: remark,
    }),
  ),
});

const ownSchema = settingsSchema.extend({ version: z.literal(1).optional() });
/** That format is another program's, and so are its version numbers. */
const foreignSchema = settingsSchema.extend({ version: z.unknown().optional() });

export class PolicyFile {
  /** What it said when it last made sense; undefined if it was missing then. */
  lastGood: Settings | undefined;
  /** Why it cannot be used as it stands, with the line and the mend. */
  problem: string | undefined;
  warnings: string[] = [];
  #stamp: string | undefined;

  constructor(
    readonly path: string,
    /** Another program reads it too, so a key that we do not know only warns. */
    readonly isShared = false,
  ) {}

  /** Reads it if it has changed, and says whether it had. */
  refresh(): boolean {
    if (this.#look().stamp === this.#stamp) return false;
    // An empty policy allows everything, so it must not be read between an editor's truncating and its writing.
    if (this.lastGood && this.#look().isEmpty) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, SAVING_MS);
    const { stamp } = this.#look();
    this.#stamp = stamp;
    this.problem = undefined;
    this.warnings = [];
    try {
      this.lastGood = stamp === "missing" ? undefined : this.#read();
    } catch (error) {
      this.problem = messageOf(error);
    }
    return true;
  }

  #read(): Settings {
    const onUnknownKey = this.isShared ? (warning: string) => this.warnings.push(warning) : undefined;
    const schema = this.isShared ? foreignSchema : ownSchema;
    const { version: _, ...settings } = readYaml<z.infer<typeof foreignSchema>>(this.path, schema, {
      loosely: true,
      onUnknownKey,
    });
    return settings;
  }

  #look(): { stamp: string; isEmpty: boolean } {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      const stamp = stats ? `${stats.ino} ${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}` : "missing";
      return { stamp, isEmpty: !stats?.size };
    } catch (error) {
      return { stamp: messageOf(error), isEmpty: false };
    }
  }
}
