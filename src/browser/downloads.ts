import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Protocol, Session } from "../cdp/connection.js";
import { messageOf } from "../core/errors.js";
import { clip, count, quote } from "../core/text.js";
import type { NewsItem } from "../page/news.js";
import type { Page } from "../page/page.js";

export interface DownloadSettings {
  /** Where the browser writes files, under names of its own, until they are whole. */
  staging: string;
  /** Takes a download that no agent started. */
  keepUnclaimed(temporaryPath: string, suggestedName: string): Promise<string>;
}

interface Download {
  name: string;
  claim?: { page: Page; item: NewsItem };
}

/** Follows downloads, and tells each to the page that `claimant` names. */
export async function watchDownloads(
  browser: Session,
  settings: DownloadSettings,
  claimant: (frameId: string) => Page | undefined,
): Promise<void> {
  const running = new Map<string, Download>();

  async function outcome(
    { name, claim }: Download,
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
    running.set(guid, page && item ? { name, claim: { page, item } } : { name });
  });
  browser.on("Browser.downloadProgress", async (progress) => {
    const download = running.get(progress.guid);
    if (!download || progress.state === "inProgress") return;
    running.delete(progress.guid);
    const text = await outcome(download, progress);
    download.claim?.page.news.finish(download.claim.item, text);
  });
  await rm(settings.staging, { recursive: true, force: true });
  await browser.send("Browser.setDownloadBehavior", {
    behavior: "allowAndName",
    downloadPath: settings.staging,
    eventsEnabled: true,
  });
}
