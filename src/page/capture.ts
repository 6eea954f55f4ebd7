// Screenshots and PDFs.

import { Failure } from "../core/errors.js";
import type { Box, Point } from "../injected/protocol.js";
import { withoutBarredFrames } from "./barred-frames.js";
import { afterGlimpse } from "./glimpse.js";
import { attempt, type Target } from "./locate.js";
import { outwards } from "./pointer.js";
import { showsSecret, withCovers } from "./screening.js";
import type { Visit } from "./visit.js";

export type ImageType = "png" | "jpeg" | "webp";

export interface ShotOptions {
  type: ImageType;
  fullPage: boolean;
  /** Scale the picture down to this many pixels a side. */
  maxSide?: number | undefined;
}

export interface Shot {
  data: Buffer;
  width: number;
  height: number;
  /** Image pixels per CSS pixel. */
  scale: number;
  /** The part that it shows, in CSS pixels, of an area that was too large. */
  cut: { width: number; height: number } | undefined;
  /** How many places were blacked out. */
  covered: number;
}

/** In CSS pixels. The browser may never finish the picture of a larger area, however far it is scaled down. */
const MAX_PIXELS = 40_000_000;
const MAX_WIDTH = 20_000;
const FORMAT_MAX_SIDE: Record<ImageType, number> = { png: 65_000, jpeg: 65_000, webp: 16_000 };

/** The target's bounds in the tab's viewport. */
async function boundsOf(visit: Visit, target: Target): Promise<Box> {
  const { document, handle } = target;
  const { x, y, width, height } = await attempt(visit, `${target.mention} cannot be pictured`, async () => {
    if (!visit.page.host.isOnlyRead) await visit.ask(document, "center", handle);
    await visit.ask(document, "nextFrame");
    return visit.ask(document, "box", handle);
  });
  let corners: Point[] = [x, x + width].flatMap((cornerX) =>
    [y, y + height].map((cornerY) => ({ x: cornerX, y: cornerY })),
  );
  const chain = outwards(document);
  for (const [index, parent] of chain.slice(1).entries()) {
    corners = await Promise.all(
      corners.map((corner) => visit.ask(parent, "outOfFrame", chain[index]?.frame.id ?? "", corner)),
    );
  }
  const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
  return {
    x: Math.min(...xs),
    y: Math.min(...ys),
    width: Math.max(...xs) - Math.min(...xs),
    height: Math.max(...ys) - Math.min(...ys),
  };
}

function withoutBar<T>(visit: Visit, take: () => Promise<T>): Promise<T> {
  const { window } = visit.page;
  return window ? visit.step(() => window.withoutBar(take)) : take();
}

export async function screenshot(
  visit: Visit,
  target: Target | undefined,
  { type, fullPage, maxSide }: ShotOptions,
): Promise<Shot> {
  const { session, screencast } = visit.page;
  await afterGlimpse(visit.page);
  // A tab that is only read is not kept awake, and in the background it would get no frame.
  if (visit.page.host.isOnlyRead) await visit.step(() => visit.page.screencast.keepAwake());
  const main = await visit.mainDocument();
  // That tab's page was not loaded just now, and its timers may be throttled.
  if (!visit.page.host.isOnlyRead) await visit.ask(main, "firstPaint");
  const bounds = target && (await boundsOf(visit, target));
  const { cssContentSize, cssVisualViewport } = await visit.step(() => session.send("Page.getLayoutMetrics"));
  const { pixelRatio, ...viewport } = await visit.ask(main, "viewport");
  const inView = bounds ?? { x: 0, y: 0, ...viewport };
  const area =
    fullPage && !bounds
      ? cssContentSize
      : { ...inView, x: inView.x + cssVisualViewport.pageX, y: inView.y + cssVisualViewport.pageY };
  const width = Math.min(Math.max(1, Math.round(area.width)), MAX_WIDTH);
  const wholeHeight = Math.max(1, Math.round(area.height));
  const height = Math.min(wholeHeight, Math.floor(MAX_PIXELS / width));
  const side = Math.min(maxSide ?? Number.POSITIVE_INFINITY, FORMAT_MAX_SIDE[type]);
  const scale = Math.min(1, side / Math.max(width, height));
  const fits =
    inView.x >= 0 && inView.y >= 0 && inView.x + width <= viewport.width && inView.y + height <= viewport.height;
  if (!fits && visit.page.host.isOnlyRead)
    throw new Failure(
      "not_borrowed",
      "picturing what is out of view would scroll or resize the owner's page. No picture was taken. Picture the viewport, or borrow the tab with browser_tabs.",
    );
  visit.waitingFor = "the screenshot";
  const capture = (): Promise<{ data: string }> =>
    session.send("Page.captureScreenshot", {
      format: type,
      ...(type !== "png" && { quality: 80 }),
      // One image pixel to a CSS pixel, so that a place in the picture serves as an `@x,y` target.
      clip: { x: area.x, y: area.y, width, height, scale: scale / pixelRatio },
      captureBeyondViewport: !fits,
    });
  const take = (): Promise<{ data: string }> => visit.whileBusy(() => screencast.drawingFor(capture(), visit.deadline));
  const {
    picture: { data },
    covered,
  } = await withoutBar(visit, () => withoutBarredFrames(visit, () => withCovers(visit, take)));
  if (!data)
    throw new Failure(
      "unsupported",
      "the browser could not draw a picture this large. Picture an element, or the viewport.",
    );
  return {
    data: Buffer.from(data, "base64"),
    width: Math.round(width * scale),
    height: Math.round(height * scale),
    scale,
    cut: height < wholeHeight || area.width > MAX_WIDTH ? { width, height } : undefined,
    covered,
  };
}

export async function pdf(visit: Visit): Promise<Buffer> {
  visit.waitingFor = "the PDF";
  const { data } = await withoutBar(visit, () =>
    visit.whileBusy(() => visit.page.session.send("Page.printToPDF", { printBackground: true })),
  );
  // Text under a black box can still be copied out of a PDF.
  if (await showsSecret(visit)) {
    const next = "Use browser_take_screenshot, which blacks it out, or browser_read with a filename.";
    throw new Failure(
      "policy",
      `the page shows a secret or a password, which a PDF would keep. None was saved. ${next}`,
    );
  }
  return Buffer.from(data, "base64");
}
