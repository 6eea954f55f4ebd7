// Asking the person at the terminal.
import { openSync } from "node:fs";
import type { Interface } from "node:readline";
import { Writable } from "node:stream";

const INTERRUPTED = 130;

/** Standard input may carry a value, as it does for `secret set`; the person is then where the errors go. */
function keyboard(): NodeJS.ReadStream | undefined {
  if (process.stdin.isTTY) return process.stdin;
  if (!process.stderr.isTTY) return undefined;
  try {
    const device = openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r+");
    return new (process.getBuiltinModule("node:tty").ReadStream)(device);
  } catch {
    return undefined;
  }
}

export class Terminal {
  readonly #reader: Interface;
  readonly #lines: AsyncIterator<string>;
  #echo = false;
  #closed = false;

  private constructor(readonly input: NodeJS.ReadStream) {
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (this.#echo) process.stderr.write(chunk);
        done();
      },
    });
    this.#reader = process
      .getBuiltinModule("node:readline")
      .createInterface({ input, output, terminal: true, historySize: 0 });
    this.#lines = this.#reader[Symbol.asyncIterator]();
    this.#reader.once("close", () => {
      this.#closed = true;
    });
    // An end of input that came before the terminal was made raw arrives as a zero byte.
    input.on("data", (chunk: Buffer | string) => chunk.includes("\0") && this.#reader.close());
    this.#reader.on("SIGINT", () => {
      this.close();
      process.stderr.write("\n");
      process.exit(INTERRUPTED);
    });
  }

  /** `undefined` where no person can be asked. */
  static open(): Terminal | undefined {
    const input = keyboard();
    return input && new Terminal(input);
  }

  show(lines: readonly string[]): void {
    for (const line of lines) process.stderr.write(`${line}\n`);
  }

  /** The line typed, or `undefined` at the end of input. */
  async ask(question: string, { hidden = false } = {}): Promise<string | undefined> {
    this.#echo = !hidden && !this.#closed;
    if (this.#echo) {
      this.#reader.setPrompt(question);
      this.#reader.prompt();
    } else process.stderr.write(question);
    const line = await this.#lines.next();
    if (!this.#echo || line.done) process.stderr.write("\n");
    this.#echo = false;
    return line.done ? undefined : line.value;
  }

  close(): void {
    this.#reader.close();
    if (this.input !== process.stdin) this.input.destroy();
  }
}
