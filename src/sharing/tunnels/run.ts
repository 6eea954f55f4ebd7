// One run of a tunnel's program, on its tether.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { join } from "node:path";
import { pushBounded } from "../../core/bounded.js";
import { clip, tail } from "../../core/text.js";
import { NOT_INSTALLED, type Reading, type TunnelProgram } from "./program.js";

const MAX_LINE = 2000;
const LAST_LINES = 3;

/** From the shell in which the owner gave the command: the daemon may have been started with neither. */
export interface OwnersShell {
  PATH?: string | undefined;
  SSH_AUTH_SOCK?: string | undefined;
}

/** Ours, and those with which cloudflared would run another tunnel than the one asked for. */
const WITHHELD = /^(TABWARDEN_|TUNNEL_(?!ORIGIN_CERT$|CRED_FILE$))/;

function environment(shell: OwnersShell): NodeJS.ProcessEnv {
  const all = [...Object.entries(process.env), ...Object.entries(shell)];
  return Object.fromEntries(all.filter(([name, value]) => value !== undefined && !WITHHELD.test(name)));
}

export class Run {
  /** Says why it ended, and the next step. */
  readonly ended: Promise<string>;
  readonly #tether: ChildProcessWithoutNullStreams;
  readonly #lastWords: string[] = [];
  #cutFor: string | undefined;

  constructor(
    readonly program: TunnelProgram,
    shell: OwnersShell,
    changed: (origin: string | undefined) => void,
  ) {
    const { command, args } = program;
    this.#tether = spawn(process.execPath, [join(__dirname, "tether.cjs"), command, ...args], {
      env: environment(shell),
      detached: true,
      windowsHide: true,
    });
    const read = program.reader();
    for (const stream of [this.#tether.stdout, this.#tether.stderr]) {
      let rest = "";
      stream.setEncoding("utf8").on("data", (chunk: string) => {
        const lines = (rest + chunk).split("\n").map((line) => line.slice(0, MAX_LINE));
        rest = lines.pop() ?? "";
        for (const line of lines) if (line.trim()) this.#heed(read(line.trimEnd()), changed);
      });
    }
    this.#tether.once("exit", () => this.#sweep());
    this.ended = new Promise((resolve) => {
      this.#tether.once("error", (error) => resolve(`${command} could not be started: ${error.message}.`));
      this.#tether.once("close", (status) => resolve(this.#cutFor ?? this.#epitaph(status)));
    });
  }

  cut(reason = "it was stopped."): void {
    this.#cutFor ??= reason;
    this.#tether.stdin.destroy();
  }

  /** What happened, with the program's own last words and the next step. */
  explain(what: string): string {
    const words = this.#lastWords.join(" / ");
    return `${this.program.command} ${what}${words && ` (${tail(words)})`}. ${this.program.nextStep(words)}`;
  }

  #heed(reading: Reading | undefined, changed: (origin: string | undefined) => void): void {
    if (!reading || this.#cutFor) return;
    if ("words" in reading) pushBounded(this.#lastWords, clip(reading.words, 300), LAST_LINES);
    else if ("unsafe" in reading) this.cut(reading.unsafe);
    else changed("up" in reading ? reading.up : undefined);
  }

  #epitaph(status: number | null): string {
    const { command, howToInstall } = this.program;
    if (status === NOT_INSTALLED) return `${command} is not on your PATH. ${howToInstall}, then try again.`;
    return this.explain("ended");
  }

  /** Ends what is left of the tether's group: the program's children, or the program if the tether was killed. */
  #sweep(): void {
    const { pid, stdout, stderr } = this.#tether;
    try {
      if (pid && process.platform !== "win32") process.kill(-pid, "SIGKILL");
    } catch {
      // Nothing was left.
    }
    // A child that has left the group could hold these open for ever.
    for (const stream of [stdout, stderr]) setTimeout(() => stream.destroy(), 1000).unref();
  }
}
