// The browser saves an agent's download where it saves the owner's. The debugger tells whose it is, and the extension where.
import type { Session } from "../../cdp/connection.js";
import { ignore } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";
import { Transfer } from "../downloads.js";
import type { Channel } from "./channel.js";

const LISTED_WITHIN_MS = 30_000;
const PROGRESS_MS = 500;
const MAX_UNLISTED = 100;
/** The browser cuts a long `data:` address. */
const COMPARED_LENGTH = 1000;

interface Begun {
  url: string;
  transfer: Transfer;
  timer: NodeJS.Timeout;
}

export class OwnDownloads {
  /** Those that have begun, and that the browser has yet to list. */
  readonly #unlisted = new Set<Begun>();
  readonly #running = new Map<number, { transfer: Transfer; timer: NodeJS.Timeout }>();

  constructor(
    readonly channel: Channel,
    /** The page that is told of a frame's download. */
    readonly claimant: (page: Page, frameId: string) => Page,
  ) {}

  listen(page: Page, session: Session): void {
    session.on("Page.downloadWillBegin", ({ frameId, url, suggestedFilename }) => {
      if (page.host.isOwners || this.#unlisted.size >= MAX_UNLISTED) return;
      const transfer = new Transfer(this.claimant(page, frameId), suggestedFilename);
      const timer = setTimeout(() => this.#unlisted.delete(begun) && transfer.fail(), LISTED_WITHIN_MS);
      const begun = { url: url.slice(0, COMPARED_LENGTH), transfer, timer };
      this.#unlisted.add(begun);
    });
  }

  created({ id, url, finalUrl }: chrome.downloads.DownloadItem): void {
    const urls = [url, finalUrl].map((one) => one.slice(0, COMPARED_LENGTH));
    const begun = [...this.#unlisted].find((one) => urls.includes(one.url));
    if (!begun) return;
    this.#unlisted.delete(begun);
    clearTimeout(begun.timer);
    // No event tells of progress.
    this.#running.set(id, { transfer: begun.transfer, timer: setInterval(() => this.changed(id), PROGRESS_MS) });
    this.changed(id);
  }

  changed(id: number): void {
    if (this.#running.has(id)) this.#look(id).catch(ignore);
  }

  /** The browser may finish them, but nobody would bring them to the project. */
  abandon(): void {
    for (const { transfer, timer } of [...this.#unlisted, ...this.#running.values()]) {
      clearTimeout(timer);
      transfer.fail();
    }
    this.#unlisted.clear();
    this.#running.clear();
  }

  async #look(id: number): Promise<void> {
    const [item] = await this.channel.call("downloads.search", { id });
    const running = this.#running.get(id);
    if (!running) return;
    running.transfer.progress(item?.bytesReceived ?? 0);
    if (item?.state === "in_progress") return;
    this.#running.delete(id);
    clearInterval(running.timer);
    if (item?.state === "complete") {
      await running.transfer.complete(item.filename);
    } else {
      running.transfer.fail();
      // Which removes its partial file.
      await this.channel.call("downloads.cancel", id).catch(ignore);
    }
    await this.channel.call("downloads.erase", { id });
  }
}
