// A tab driven with nothing but the DevTools protocol: no MCP, no snapshot, no checks and no settling.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { Connection, type Session } from "../../../src/cdp/connection.js";
import { pipeTransport } from "../../../src/cdp/transport.js";
import { LATE, within } from "../../../src/core/deadline.js";
import type { ServerCommand } from "../connection.js";

const EXIT_LIMIT_MS = 8000;
const LOAD_LIMIT_MS = 30_000;

export interface BareBrowser {
  connection: Connection;
  close(): Promise<void>;
}

export function launchBare({ command, args, cwd, env }: ServerCommand): BareBrowser {
  // In a session of its own, as the daemon's is: Linux shares the processor out by session.
  const child = spawn(command, args, {
    cwd,
    env,
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    detached: true,
  });
  const exited = once(child, "exit");
  const connection = new Connection(pipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable));
  return {
    connection,
    async close() {
      connection.close();
      if ((await within(exited, EXIT_LIMIT_MS)) === LATE) child.kill("SIGKILL");
      await exited;
    },
  };
}

export class BareTab {
  private constructor(readonly session: Session) {}

  /** As tabwarden has its tabs: in the background of a minimized window, and kept awake. */
  static async open({ connection }: BareBrowser): Promise<BareTab> {
    const { browser } = connection;
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank", background: true });
    const [{ sessionId }, { windowId }] = await Promise.all([
      browser.send("Target.attachToTarget", { targetId, flatten: true }),
      browser.send("Browser.getWindowForTarget", { targetId }),
    ]);
    const session = connection.session(sessionId);
    await Promise.all([
      browser.send("Browser.setWindowBounds", { windowId, bounds: { windowState: "minimized" } }),
      session.send("Page.enable", {}),
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      session.send("Page.startScreencast", { format: "jpeg", maxWidth: 16, maxHeight: 16, everyNthFrame: 1000 }),
    ]);
    return new BareTab(session);
  }

  async evaluate<T = string>(expression: string): Promise<T> {
    const { result, exceptionDetails } = await this.session.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value as T;
  }

  /** Runs statements in which `element` is the selector's. `first` may wait for it. */
  on<T = string>(selector: string, body: string, first = ""): Promise<T> {
    return this.evaluate<T>(
      `(async () => { ${first} const element = document.querySelector(${JSON.stringify(selector)}); ${body} })()`,
    );
  }

  text(selector = "body"): Promise<string> {
    return this.on(selector, "return element.innerText");
  }

  /** Does something that loads a page, and waits for the load. */
  async loading(action: () => Promise<unknown>): Promise<void> {
    const loaded = new Promise<void>((resolve, reject) => {
      setTimeout(reject, LOAD_LIMIT_MS, new Error("no page loaded")).unref();
      const stop = this.session.on("Page.loadEventFired", () => {
        stop();
        resolve();
      });
    });
    await Promise.all([loaded, action()]);
  }

  goto(url: string): Promise<void> {
    return this.loading(() => this.session.send("Page.navigate", { url }));
  }

  async click(selector: string, first = ""): Promise<void> {
    const centre = `element.scrollIntoViewIfNeeded(); const box = element.getBoundingClientRect();
      return { x: box.x + Math.min(box.width / 2, 20), y: box.y + box.height / 2 };`;
    const point = await this.on<{ x: number; y: number }>(selector, centre, first);
    await Promise.all(
      (["mousePressed", "mouseReleased"] as const).map((type) =>
        this.session.send("Input.dispatchMouseEvent", { type, ...point, button: "left", clickCount: 1 }),
      ),
    );
  }

  async fill(selector: string, text: string): Promise<void> {
    await this.on(selector, "element.focus()");
    await this.session.send("Input.insertText", { text });
  }
}
