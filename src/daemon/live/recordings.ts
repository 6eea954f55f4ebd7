// The frames of `tabwarden record`. The command fetches them one at a time, and encodes them itself.
import { randomUUID } from "node:crypto";
import { setBounded } from "../../core/bounded.js";
import { Deadline, ignore, within } from "../../core/deadline.js";
import type { PageDocument } from "../../page/document.js";
import { afterGlimpse } from "../../page/glimpse.js";
import type { Page } from "../../page/page.js";
import { jpegSize, type Shot } from "../../page/screencast.js";
import { showsSecret } from "../../page/screening.js";
import { Visit } from "../../page/visit.js";
import { judgeUrl } from "../../policy/urls.js";
import type { Footage } from "../../wire/messages.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";

const MAX_RECORDINGS = 50;
/** A fetch is answered within this time, with or without a frame. */
const WAIT_MS = 250;
const SCREENED_MS = 3000;

interface Recording {
  tab: Tab;
  /** The agent that records its own tab. The owner's recording has none, and shows everything. */
  task: Task | undefined;
  last?: Shot | undefined;
  /** The last document that was seen to be on the screen. */
  drawn?: PageDocument;
}

function lasting(ms: number): Deadline {
  return new Deadline().abortAfter(ms, () => new Error("no frame came"));
}

function mayShow({ host, presence, parts, task, page }: Tab): boolean {
  try {
    parts.pause.check(task);
  } catch {
    return false;
  }
  const url = page?.url ?? "about:blank";
  return !host.isOwners && !presence.held && judgeUrl(url).allow && host.sites.barsFrame(url) === undefined;
}

/** A screencast goes on showing the page before, which the agent may not be allowed, until this one is drawn. */
async function isOnScreen(recording: Recording, page: Page): Promise<boolean> {
  const { document } = page.frames.main;
  if (!document) return false;
  if (recording.drawn === document) return true;
  if ((await within(document.ask("hasBeenDrawn").catch(ignore), WAIT_MS)) !== true) return false;
  page.screencast.forget();
  recording.drawn = document;
  return true;
}

async function streamed(recording: Recording, page: Page): Promise<string | undefined> {
  const wait = lasting(WAIT_MS);
  const shot = await page.screencast.next("full", recording.last, wait).catch(ignore);
  wait.dispose();
  recording.last = shot ?? recording.last;
  return shot?.data;
}

/** Taken in the tab's turn, so that its agent cannot show a secret between the two looks. */
async function screened(tab: Tab, page: Page): Promise<string | undefined> {
  const { navigation, host } = page;
  const limit = lasting(SCREENED_MS);
  const take = async (): Promise<string | undefined> => {
    const [{ commits }, { edition }] = [navigation, host.redactor];
    if (page.dialog || navigation.destination) return undefined;
    const visit = new Visit(page, limit);
    try {
      await afterGlimpse(page);
      if (await showsSecret(visit)) return undefined;
      const { data } = await visit.step(() => page.session.send("Page.captureScreenshot", { format: "jpeg" }));
      const isClean = !(await showsSecret(visit));
      return isClean && navigation.commits === commits && host.redactor.edition === edition ? data : undefined;
    } finally {
      visit.end();
    }
  };
  const data = await limit
    .sleep(WAIT_MS)
    .then(() => tab.lane.run(limit, take))
    .catch(ignore);
  limit.dispose();
  return data;
}

function footageOf(data: string | undefined): Footage {
  return data ? { state: "new", frame: { data, ...jpegSize(data) } } : { state: "same" };
}

export class Recordings {
  readonly #running = new Map<string, Recording>();

  /** Gives the key that its frames are fetched with. */
  begin(tab: Tab, task: Task | undefined): string {
    const key = randomUUID();
    for (const [other, recording] of this.#running) if (recording.tab.closed) this.#running.delete(other);
    setBounded(this.#running, key, { tab, task }, MAX_RECORDINGS);
    return key;
  }

  async next(key: string): Promise<Footage> {
    const recording = this.#running.get(key);
    if (!recording) return { state: "over" };
    const { tab, task } = recording;
    const { page } = tab;
    const isOver = (): boolean => tab.closed || (task !== undefined && (tab.task !== task || tab.free));
    if (isOver()) return { state: "over" };
    if (page && !task) return footageOf(await streamed(recording, page));
    if (!page || !mayShow(tab)) {
      await new Deadline().sleep(WAIT_MS);
      return { state: page ? "withheld" : "same" };
    }
    const { edition } = tab.task.redactor;
    const mayStream = edition === 0 && (await isOnScreen(recording, page));
    const data = await (mayStream ? streamed(recording, page) : screened(tab, page));
    if (!isOver() && mayShow(tab) && edition === tab.task.redactor.edition && (data || edition === 0))
      return footageOf(data);
    recording.last = undefined;
    return { state: "withheld" };
  }
}
