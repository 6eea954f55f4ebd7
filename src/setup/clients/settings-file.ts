// Another program's settings file, whose byte-order mark, mode, owner and links are to stay.
import { isUtf8 } from "node:buffer";
import { accessSync, constants, existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { Failure, messageOf, systemCode } from "../../core/errors.js";
import { realPathOrSelf } from "../../store/home.js";

const MARK = "\ufeff";
const MAX_BYTES = 200_000_000;

function bytesOf(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error("it is not a plain file of at most 200 MB");
    return readFileSync(path);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return Buffer.alloc(0);
    throw new Failure("bad_input", `${path} cannot be read: ${messageOf(error)}. Nothing was changed.`);
  }
}

/** Also of a link to a file that does not exist yet. */
function targetOf(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realPathOrSelf(dirname(path)), readlinkSync(path))) : path;
}

export class SettingsFile {
  /** Empty if there is no file. */
  readonly text: string;
  readonly #bytes: Buffer;
  readonly #mark: string;

  constructor(readonly path: string) {
    this.#bytes = bytesOf(path);
    if (!isUtf8(this.#bytes) || this.#bytes.includes(0))
      throw new Failure(
        "bad_input",
        `${path} is not UTF-8 text. Nothing was changed. Save it as UTF-8, and try again.`,
      );
    const whole = this.#bytes.toString();
    this.#mark = whole.startsWith(MARK) ? MARK : "";
    this.text = whole.slice(this.#mark.length);
  }

  write(text: string, newFileMode: number): void {
    if (!bytesOf(this.path).equals(this.#bytes))
      throw new Failure("error", `another program has just written ${this.path}. Nothing was changed. Try again.`);
    try {
      const target = targetOf(this.path);
      const exists = existsSync(target);
      // Renaming would replace a read-only file too.
      if (exists) accessSync(target, constants.W_OK);
      else mkdirSync(dirname(target), { recursive: true });
      writeFileAtomic.sync(target, this.#mark + text, exists ? {} : { mode: newFileMode });
    } catch (error) {
      throw new Failure(
        "permission",
        `${this.path} cannot be written (${systemCode(error) ?? messageOf(error)}). Nothing was changed. Add --print to see what to put there.`,
      );
    }
  }
}
