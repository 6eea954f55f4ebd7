// Reading one of the owner's tabs without borrowing it. The debugger is attached for that one call.
import { OWN } from "../../browser/profiles.js";
import { type Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { tail } from "../../core/text.js";
import type { Page } from "../../page/page.js";
import type { Visit } from "../../page/visit.js";
import { originOf } from "../../policy/urls.js";
import type { ToolReport } from "../../tools/define.js";
import { type Call, refsOf } from "../call.js";
import { onTab } from "../on-tab.js";
import type { Parts } from "../parts.js";
import { siteOf } from "../policy/site-asks.js";
import { toFailure } from "../results.js";
import { tabMeant } from "../tabs/lease.js";
import { Tab } from "../tabs/tab.js";
import { howToBorrow, isOwners, notBorrowed, refuseIfReserved } from "./access.js";
import { attachPage, explainCrash } from "./attaching.js";
import { type Candidate, isHidden, notShown } from "./candidates.js";
import type { BrowserTab } from "./own.js";

const MAX_CHARACTERS = 4_000_000;

/** The owner's tab that a call asks to read in passing, if it does. */
export function candidateToRead(call: Call, parts: Parts): Candidate | undefined {
  const { intent, input, root } = call;
  const isNamed = input.tab !== undefined || refsOf(intent).length > 0;
  if (!intent.passive || call.task.remote || !parts.candidates.any || !isNamed || root !== call) return undefined;
  const id = tabMeant(call, parts);
  return id !== undefined && isOwners(parts, id) ? parts.candidates.get(id) : undefined;
}

function permit(call: Call, { policies, config }: Parts, id: string, tab: BrowserTab): void {
  const rules = policies.of(call.task.project, OWN);
  const { url = "" } = tab;
  if (isHidden(tab, rules)) throw notShown(id);
  if (!config.lastGood.passive_read) throw notBorrowed(id, "this home lets no agent read one without borrowing it");
  const { verdict, rule } = rules.judge(url);
  if (verdict !== "allow") {
    call.url = originOf(url);
    throw new Failure(
      "policy",
      `${id} is the owner's tab, and ${siteOf(url)} is not allowed in their browser (${tail(rule)}). It was not read. To read it, ${howToBorrow(id)}.`,
    );
  }
  if (tab.discarded) throw notBorrowed(id, "the browser has unloaded it to save memory");
}

/** The owner browses on during a read, and not even an error's heading may tell where to. */
function permitStill(call: Call, parts: Parts, id: string, tab: BrowserTab): void {
  try {
    permit(call, parts, id, tab);
  } catch (error) {
    call.tab = undefined;
    call.since = [];
    throw error;
  }
}

/** Nothing gates this tab, so the read ends the moment that it shows a page which may not be read. */
function followOwner(page: Page, deadline: Deadline, check: () => void): void {
  let judged = page.url;
  page.changed.watch(() => {
    if (page.url === judged) return;
    judged = page.url;
    try {
      check();
    } catch (error) {
      deadline.abort(toFailure(error));
    }
  });
}

/** A cursor cannot come back for more once the debugger has left. */
async function gathered(body: NonNullable<ToolReport["body"]>): Promise<string[]> {
  const lines: string[] = [];
  let size = 0;
  for await (const line of body) {
    lines.push(line);
    size += line.length;
    if (size > MAX_CHARACTERS) return [...lines, "note: cut here; pass a target, or borrow the tab, for the rest"];
  }
  return lines;
}

export function readPassively(
  call: Call,
  parts: Parts,
  candidate: Candidate,
  deadline: Deadline,
  run: (visit: Visit) => Promise<ToolReport>,
): Promise<ToolReport> {
  const { id, lane } = candidate;
  const read = async (visit: Visit): Promise<ToolReport> => {
    // There was no last result for anything to have happened since.
    visit.since.length = 0;
    const { lines, body = [], ...rest } = await run(visit);
    const note = `note: this is the owner's tab, and it was only read; to work in it, ${howToBorrow(id)}`;
    return { ...rest, lines: [note, ...lines], body: await gathered(body) };
  };
  deadline.describeWait(() => `the owner's tab ${id}`);
  return lane.run(deadline, async () => {
    // The debugger has yet to leave a tab that is on its way back.
    if (parts.loans.get(id)?.isCommitted) await deadline.race(Promise.resolve(parts.loans.get(id)?.returning));
    const { own, tab: found } = await deadline.race(parts.candidates.look(candidate));
    refuseIfReserved(parts, call.task, id);
    permit(call, parts, id, found);
    const tab = new Tab(id, call.task, OWN, parts, "read");
    const check = (): void => permitStill(call, parts, id, { ...found, url: tab.url });
    try {
      followOwner(await attachPage(own, candidate, tab, deadline), deadline, check);
      tab.enter(call);
      return await onTab(call, tab, deadline, (visit) => deadline.race(read(visit)));
    } catch (error) {
      throw explainCrash(error, id);
    } finally {
      const page = tab.retire();
      if (page) await own.browser.detach(page).catch(ignore);
      if (call.tab) check();
    }
  });
}
