import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Protocol, Session } from "../cdp/connection.js";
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

interface Transfer {
  name: string;
  claim?: { page: Page; item: NewsItem; view: Download };
}

function remember({ downloads, host }: Page, download: Download): void {
  host.downloadChanged(download);
  const oldest = downloads.findIndex(({ state }) => state !== "running");
  if (downloads.push(download) > MAX_REMEMBERED) downloads.splice(Math.max(oldest, 0), 1);
}

/** Follows downloads, and tells each to the page that `claimant` names. */
export async function watchDownloads(
  browser: Session,
  settings: DownloadSettings,
  claimant: (frameId: string) => Page | undefined,
): Promise<void> {
  const running = new Map<string, Transfer>();

  async function outcome(
    { name, claim }: Transfer,
    { guid, state, receivedBytes }: Protocol.Browser.DownloadProgressEvent,
  ): Promise<string> {
    const temporary = join(settings.staging, guid);
    const file = quote(clip(name, 100));
    if (state === "canceled") return `${file} failed after ${count(receivedBytes, "byte")}`;
    try {
      const path = await (claim
        ? claim.page.host.keepDownload(temporary, name)
        : settings.keepUnclaimed(temporary, name));
      return `${path} (${count(receivedBytes, "byte")})`;
    } catch (error) {
      return `${file} could not be moved from ${temporary}: ${messageOf(error)}`;
    }
  }

  browser.on("Browser.downloadWillBegin", ({ guid, frameId, suggestedFilename: name }) => {
    const page = claimant(frameId);
    const item = page?.news.add(
      "download",
      `${quote(clip(name, 100))} is still arriving; a later result gives its path`,
      false,
    );
    const view: Download = { name, bytes: 0, state: "running", progressedAt: Date.now() };
    if (page) remember(page, view);
    running.set(guid, page && item ? { name, claim: { page, item, view } } : { name });
  });
  browser.on("Browser.downloadProgress", async (progress) => {
    const download = running.get(progress.guid);
    const view = download?.claim?.view;
    if (view && progress.receivedBytes > view.bytes)
      Object.assign(view, { bytes: progress.receivedBytes, progressedAt: Date.now() });
    if (!download || progress.state === "inProgress") return;
    running.delete(progress.guid);
    const text = await outcome(download, progress);
    if (!download.claim) return;
    const { page, item } = download.claim;
    const failed = progress.state === "canceled";
    download.claim.view.state = failed ? "failed" : "done";
    if (failed) item.failure = `download (the browser gave up after ${count(progress.receivedBytes, "byte")})`;
    page.host.downloadChanged(download.claim.view);
    page.news.finish(item, text);
  });
  await rm(settings.staging, { recursive: true, force: true });
  await browser.send("Browser.setDownloadBehavior", {
    behavior: "allowAndName",
    downloadPath: settings.staging,
    eventsEnabled: true,
  });
}
