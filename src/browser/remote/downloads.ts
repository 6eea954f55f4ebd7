// A remote browser saves a download on its own machine. The protocol has no command that reads a file, so a blank page
// of ours is given that one file, as by an upload, and hands its bytes over.
import { randomUUID } from "node:crypto";
import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Protocol, Session } from "../../cdp/connection.js";
import { ignore, within } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";
import { Transfer } from "../downloads.js";

const MAX_BYTES = 200_000_000;
const PART_BYTES = 1024 * 1024;
const MAX_UNDER_WAY = 20;
const EMPTYING_MS = 2000;

const READ_PART = `function (from, to) {
  const reader = new FileReader();
  reader.readAsDataURL(this.files[0].slice(from, to, "application/octet-stream"));
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(reader.result.split(",")[1]);
    reader.onerror = reject;
  });
}`;

/** Lends a blank page in a context of its own. */
type Aside = (use: (page: Session, context: string) => Promise<void>) => Promise<void>;

async function copy(page: Session, remotePath: string, bytes: number, localPath: string): Promise<void> {
  const expression = `Object.assign(document.createElement("input"), { type: "file" })`;
  const { objectId = "" } = (await page.send("Runtime.evaluate", { expression })).result;
  await page.send("DOM.setFileInputFiles", { objectId, files: [remotePath] });
  const file = await open(localPath, "wx", 0o600);
  try {
    for (let from = 0; from < bytes; from += PART_BYTES) {
      const to = Math.min(from + PART_BYTES, bytes);
      const call = { objectId, functionDeclaration: READ_PART, arguments: [{ value: from }, { value: to }] };
      const { result } = await page.send("Runtime.callFunctionOn", { ...call, awaitPromise: true });
      const part = Buffer.from(String(result.value ?? ""), "base64");
      if (part.length !== to - from) throw new Error("the file is not as the browser announced it");
      await file.appendFile(part);
    }
  } finally {
    await file.close();
  }
}

/** Nor does any command delete a file, but an empty download can take its place. */
async function empty(page: Session, browserContextId: string, downloadPath: string, name: string): Promise<void> {
  const { browser } = page.connection;
  const behavior = { behavior: "allow", downloadPath, eventsEnabled: true, browserContextId } as const;
  await browser.send("Browser.setDownloadBehavior", behavior);
  let stopListening = (): void => {};
  const replaced = new Promise<void>((resolve) => {
    stopListening = browser.on("Browser.downloadProgress", ({ filePath }) => filePath?.endsWith(name) && resolve());
  });
  const link = `{ download: ${JSON.stringify(name)}, href: "data:application/octet-stream," }`;
  const expression = `Object.assign(document.createElement("a"), ${link}).click()`;
  await within(Promise.all([page.send("Runtime.evaluate", { expression }), replaced]), EMPTYING_MS).finally(
    stopListening,
  );
}

/** Outside a private `context` the folder is not ours to choose, and others' downloads are left alone. */
export async function watchRemoteDownloads(
  browser: Session,
  context: string | undefined,
  staging: string,
  claimant: (frameId: string) => Page | undefined,
  aside: Aside,
): Promise<void> {
  // On the other machine, where no other user can have taken this name.
  const folder = `/tmp/tabwarden-downloads-${context}`;
  const running = new Map<string, Transfer>();
  let fetching = Promise.resolve();
  let underWay = 0;

  async function fetchFile(transfer: Transfer, done: Protocol.Browser.DownloadProgressEvent): Promise<void> {
    const temporary = join(staging, randomUUID());
    try {
      await mkdir(staging, { recursive: true, mode: 0o700 });
      await aside(async (page, own) => {
        await copy(page, done.filePath ?? `${folder}/${done.guid}`, done.receivedBytes, temporary);
        if (context) await empty(page, own, folder, done.guid).catch(ignore);
      });
      await transfer.complete(temporary);
    } catch {
      transfer.fail("it is on the remote machine, and could not be fetched from there");
      await rm(temporary, { force: true }).catch(ignore);
    }
    underWay--;
  }

  function cancel(guid: string, why: string): void {
    running.get(guid)?.fail(why);
    running.delete(guid);
    browser.send("Browser.cancelDownload", { guid, ...(context && { browserContextId: context }) }).catch(ignore);
  }

  browser.on("Browser.downloadWillBegin", ({ guid, frameId, suggestedFilename }) => {
    const page = claimant(frameId);
    if (!page) return;
    running.set(guid, new Transfer(page, suggestedFilename));
    if (running.size + underWay > MAX_UNDER_WAY) cancel(guid, `${MAX_UNDER_WAY} others are under way`);
  });
  browser.on("Browser.downloadProgress", (progress) => {
    const { guid, state, receivedBytes, totalBytes } = progress;
    const transfer = running.get(guid);
    if (!transfer) return;
    transfer.progress(receivedBytes);
    if (Math.max(receivedBytes, totalBytes) > MAX_BYTES)
      return cancel(guid, `a remote browser hands over at most ${MAX_BYTES / 1e6} MB; use a profile on this machine`);
    if (state === "inProgress") return;
    running.delete(guid);
    if (state === "canceled") return transfer.fail();
    underWay++;
    fetching = fetching.then(() => fetchFile(transfer, progress));
  });
  await rm(staging, { recursive: true, force: true });
  await browser.send("Browser.setDownloadBehavior", {
    eventsEnabled: true,
    ...(context
      ? { behavior: "allowAndName", downloadPath: folder, browserContextId: context }
      : { behavior: "default" }),
  });
}
