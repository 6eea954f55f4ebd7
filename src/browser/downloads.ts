import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Session } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";
import { messageOf } from "../core/errors.js";
import { clip, count, quote } from "../core/text.js";
import type { NewsItem } from "../page/news.js";
import type { Download, Page } from "../page/page.js";

export interface DownloadSettings {
  /** Where the browser writes files, under names of its own, until they are whole. */
  staging: string;
  /** Takes a download that no agent started. */
  keepUnclaimed(temporaryPath: string, suggestedName: string): Promise<string>;
}

const MAX_REMEMBERED = 20;

function remember({ downloads, host }: Page, download: Download): void {
  host.downloadChanged(download);
  const oldest = downloads.findIndex(({ state }) => state !== "running");
  if (downloads.push(download) > MAX_REMEMBERED) downloads.splice(Math.max(oldest, 0), 1);
}

/** One download, as the page that started it is told of it. */
export class Transfer {
  readonly #view: Download;
  readonly #item: NewsItem;
  readonly #file: string;

  constructor(
    readonly page: Page,
    name: string,
  ) {
    this.#file = quote(clip(name, 100));
    this.#item = page.news.add("download", `${this.#file} is still arriving; a later result gives its path`, false);
    this.#view = { name, bytes: 0, state: "running", progressedAt: Date.now() };
    remember(page, this.#view);
  }

  progress(bytes: number): void {
    if (bytes > this.#view.bytes) Object.assign(this.#view, { bytes, progressedAt: Date.now() });
  }

  /** Moves the finished file to where the agent can reach it. */
  async complete(temporary: string): Promise<void> {
    const text = await this.page.host.keepDownload(temporary, this.#view.name).then(
      (path) => `${path} (${count(this.#view.bytes, "byte")})`,
      (error: unknown) => `${this.#file} could not be moved from ${temporary}: ${messageOf(error)}`,
    );
    this.#end("done", text);
  }

  fail(why?: string): void {
    const bytes = count(this.#view.bytes, "byte");
    this.#item.failure = `download (${why ?? `the browser gave up after ${bytes}`})`;
    this.#end("failed", `${this.#file} failed after ${bytes}`);
  }

  #end(state: Download["state"], text: string): void {
    this.#view.state = state;
    this.page.host.downloadChanged(this.#view);
    this.page.news.finish(this.#item, text);
  }
}

/** Follows a managed browser's downloads, and tells each to the page that `claimant` names. */
export async function watchDownloads(
  browser: Session,
  settings: DownloadSettings,
  claimant: (frameId: string) => Page | undefined,
): Promise<void> {
  const running = new Map<string, { name: string; transfer: Transfer | undefined }>();
  browser.on("Browser.downloadWillBegin", ({ guid, frameId, suggestedFilename: name }) => {
    const page = claimant(frameId);
    running.set(guid, { name, transfer: page && new Transfer(page, name) });
  });
  browser.on("Browser.downloadProgress", ({ guid, state, receivedBytes }) => {
    const download = running.get(guid);
    download?.transfer?.progress(receivedBytes);
    if (!download || state === "inProgress") return;
    running.delete(guid);
    const { name, transfer } = download;
    const temporary = join(settings.staging, guid);
    if (state === "canceled") transfer?.fail();
    else if (transfer) void transfer.complete(temporary);
    else settings.keepUnclaimed(temporary, name).catch(ignore);
  });
  await rm(settings.staging, { recursive: true, force: true });
  await browser.send("Browser.setDownloadBehavior", {
    behavior: "allowAndName",
    downloadPath: settings.staging,
    eventsEnabled: true,
  });
}
