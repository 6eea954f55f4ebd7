import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Home } from "../store/home.js";

/** The built command, which lies beside this bundle. */
export const COMMAND: string = join(__dirname, "run-cli.cjs");

/** A throwaway home and project. */
export class Stage {
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), "tabwarden-demo-")));
  readonly home: Home = new Home(join(this.#folder, "home"));
  readonly project: string = join(this.#folder, "seed-library");
  readonly env = { ...process.env, TABWARDEN_HOME: this.home.path };

  constructor() {
    mkdirSync(join(this.project, ".tabwarden"), { recursive: true });
    this.home.create();
    // The demo itself decides whether anything opens on the desktop.
    writeFileSync(this.home.file("config.yaml"), "browser: { headless: true }\ndashboard: { auto_open: false }\n");
    // The site is on loopback, where by default nothing asks. Its other name stands for a forbidden host.
    writeFileSync(this.home.file("policy.yaml"), "allow: [127.0.0.1]\ndeny: [localhost]\ndev_hosts: []\n");
    process.once("exit", this.remove);
  }

  /** Stops the daemon and its browser, and deletes the folders. Synchronous, so that it also works at a sudden exit. */
  readonly remove = (): void => {
    process.off("exit", this.remove);
    spawnSync(process.execPath, [COMMAND, "stop"], { env: this.env, stdio: "ignore" });
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 10 });
  };
}
