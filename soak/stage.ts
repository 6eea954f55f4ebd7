import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kill, type Process, processesIn } from "./processes.js";

/** The default of `browser.tabs.default_max_open`, which the soak leaves as it is. */
export const TAB_LIMIT = 4;
const EXIT_PATIENCE_MS = 15_000;

const CONFIG = {
  // Short, so that many waits for a tab go through `pending`.
  wait_budget: "3s",
  browser: {
    headless: true,
    args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  },
};

/** A home and a project in a temporary folder, used through the built command. */
export class Stage {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "tw-soak-")));
  readonly home = join(this.folder, "home");
  readonly project = join(this.folder, "project");
  readonly env = { ...process.env, NODE_EXTRA_CA_CERTS: "", TABWARDEN_KEYCHAIN: "off", TABWARDEN_HOME: this.home };

  constructor(readonly bin: string) {
    mkdirSync(join(this.project, ".git"), { recursive: true });
    mkdirSync(this.home, { mode: 0o700 });
    writeFileSync(join(this.home, "config.yaml"), JSON.stringify(CONFIG));
  }

  /** What the command printed, whatever its exit status. */
  cli(...args: string[]): Promise<string> {
    const options = { cwd: this.project, env: this.env, maxBuffer: 2 ** 28, timeout: 60_000 };
    return new Promise((resolve) =>
      execFile(process.execPath, [this.bin, ...args], options, (_, stdout) => resolve(stdout)),
    );
  }

  async json<T>(...args: string[]): Promise<T> {
    return JSON.parse(await this.cli(...args, "--json")) as T;
  }

  async daemonPid(): Promise<number | undefined> {
    const status = await this.json<{ daemon: { pid: number | null } }>("status").catch(() => undefined);
    return status?.daemon.pid ?? undefined;
  }

  /** Empty for a file that the home lacks. */
  read(...path: string[]): string {
    const file = join(this.home, ...path);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  notedCheckpoints(): string {
    const folder = join(this.home, "projects");
    return (existsSync(folder) ? readdirSync(folder) : [])
      .flatMap((id) => ["checkpoints.jsonl.1", "checkpoints.jsonl"].map((name) => this.read("projects", id, name)))
      .join("\n");
  }

  processes(): Process[] {
    return processesIn(this.folder);
  }

  /** Stops the daemon as its owner would. Gives the processes that outlived it, having ended them. */
  async stop(): Promise<Process[]> {
    await this.cli("stop");
    const end = performance.now() + EXIT_PATIENCE_MS;
    while (this.processes().length > 0 && performance.now() < end) await sleep(100);
    const left = this.processes();
    for (const { pid } of left) kill(pid);
    return left;
  }

  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
