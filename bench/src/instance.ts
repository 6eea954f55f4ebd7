import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { Connection, type Endpoint, type ServerCommand } from "./connection.js";
import type { Driver, Tool } from "./tools/tool.js";

const live = new Set<Instance>();
let closing = false;

/** One client of a tool. */
export interface Agent {
  mcp: Connection;
  driver: Driver;
  start(): Promise<void>;
}

/** One copy of a tool, with a new profile in a temporary folder of its own. It is its own agent, unless it is shared. */
export class Instance implements Agent {
  readonly mcp = new Connection();
  readonly driver: Driver;
  readonly server: ServerCommand;
  readonly folder: string;
  readonly #sharers: Connection[] = [];
  #stopped: Promise<void> | undefined;

  constructor(
    readonly tool: Tool,
    readonly chromium: string,
  ) {
    if (closing) throw new Error("the run is ending");
    // A short name: sockets are made below it, and their paths are limited to about 100 bytes.
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "twb-")));
    this.folder = folder;
    live.add(this);
    const scratch = ["TMPDIR", "TEMP", "TMP", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"].map((name) => [name, folder]);
    const env = { ...getDefaultEnvironment(), ...Object.fromEntries(scratch) };
    this.server = tool.configure({ folder, chromium, env });
    this.driver = tool.driver(this.mcp, this.server);
  }

  start(args = this.server.args): Promise<void> {
    return this.driver.open?.() ?? this.mcp.open({ ...this.server, args });
  }

  /** One more agent for this copy's browser. Start each, and give it a page, before adding the next. */
  async addAgent(): Promise<Agent> {
    const endpoint: Endpoint = (await this.tool.share?.(this.server, this.#sharers.length)) ?? this.server;
    const mcp = new Connection();
    this.#sharers.push(mcp);
    const driver = this.tool.driver(mcp, endpoint instanceof URL ? this.server : endpoint);
    return { mcp, driver, start: () => driver.open?.() ?? mcp.open(endpoint) };
  }

  stop(): Promise<void> {
    this.#stopped ??= this.#stop();
    return this.#stopped;
  }

  async #stop(): Promise<void> {
    try {
      await Promise.all([this.mcp, ...this.#sharers].map((mcp) => mcp.close()));
      if (this.server) await this.tool.stop?.(this.server);
    } finally {
      await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
      live.delete(this);
    }
  }
}

/** Stops every instance, and allows no more. */
export async function stopInstances(): Promise<void> {
  closing = true;
  const results = await Promise.allSettled([...live].map((instance) => instance.stop()));
  for (const result of results) if (result.status === "rejected") console.error(`could not clean up: ${result.reason}`);
}
