import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const ANSWER_TIMEOUT_MS = 30_000;

export function randomCode(): string {
  return `k${randomBytes(4).toString("hex")}`;
}

async function eventually<T>(what: string, read: () => T | undefined): Promise<T> {
  const deadline = performance.now() + ANSWER_TIMEOUT_MS;
  while (performance.now() < deadline) {
    const value = read();
    if (value !== undefined) return value;
    await sleep(5, undefined, { ref: false });
  }
  throw new Error(`the page never ${what}`);
}

/** One page at an address used only once, and what the server has seen of it. */
export class Visit {
  /** Written into the page. */
  readonly code = randomCode();
  /** Given in answer to a save. */
  readonly receipt = randomCode();
  loads = 0;
  saves = 0;
  /** The bodies of the forms that were sent. */
  readonly forms: string[] = [];
  #questions: ServerResponse | undefined;
  #answer: string | undefined;

  constructor(
    readonly url: string,
    readonly render: (code: string, visit: Visit) => string,
  ) {}

  async serve(action: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader("cache-control", "no-store");
    if (action === "") {
      this.loads += 1;
      response.setHeader("content-type", "text/html").end(this.render(this.code, this));
    } else if (action === "save") {
      this.saves += 1;
      response.end(this.receipt);
    } else if (action === "applied") {
      this.forms.push(await text(request));
      response
        .setHeader("content-type", "text/html")
        .end(`<link rel="icon" href="data:,"><h1>Receipt ${this.receipt}</h1>`);
    } else if (action === "step") {
      this.forms.push(await text(request));
      response.setHeader("content-type", "text/html").end(this.render(this.code, this));
    } else if (action === "questions") {
      response.setHeader("content-type", "text/event-stream").flushHeaders();
      this.#questions = response;
    } else if (action === "answer") {
      this.#answer = await text(request);
      response.end();
    } else {
      response.writeHead(404).end();
    }
  }

  /** Asks the page directly, past the tool under test. */
  async ask(): Promise<unknown> {
    this.#answer = undefined;
    (await eventually("connected to the server", () => this.#questions)).write("data: ask\n\n");
    return JSON.parse(await eventually("answered the server", () => this.#answer));
  }
}
