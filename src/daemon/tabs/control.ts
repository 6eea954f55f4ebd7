// What the tools may do with their task's tabs.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, count, quote } from "../../core/text.js";
import type { Notes, TabControl } from "../../tools/tab-control.js";
import { finalLines } from "../borrow/account.js";
import { borrowFor, giveBack, returnFor } from "../borrow/control.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { checkpointLines, safeText } from "./checkpoints.js";
import type { Disposal } from "./leases.js";
import { preflight } from "./preflight.js";
import { mayTakeUp, noTab } from "./register.js";
import type { Tab } from "./tab.js";

function describeDisposal({ closed, released, kept }: Disposal): string {
  return [
    ...(closed.length > 0 ? [`closed ${closed.join(", ")}`] : []),
    ...(released.length > 0 ? [`released ${released.join(", ")}`] : []),
    ...kept.map(
      (tab) => `released ${tab.id}, which stays open and counts toward the limit (${tab.protected.join(", ")})`,
    ),
  ].join("; ");
}

export function tabControl(call: Call, parts: Parts, deadline: Deadline): TabControl {
  const { task, caller } = call;
  const { tabs, leases, reconciler, checkpoints, addresses, tasks, loans } = parts;
  const held = (id: string): Tab => tabs.held(task, id);
  const returnInstead = async (id: string, notes: Notes | undefined): Promise<string[] | undefined> => {
    const loan = loans.get(id);
    if (!loan?.isHeld) return undefined;
    checkpoints.save(held(id), "return", notes);
    return [
      `note: ${id} is the owner's, so it goes back to them and stays open`,
      ...(await giveBack(call, parts, loan)),
    ];
  };

  /** A tab is not taken from under a person's hands. These calls cannot answer `pending`, so they fail in its place. */
  async function letPersonFinish(id?: string): Promise<void> {
    const inUse = tabs.of(task).filter((tab) => (id ?? tab.id) === tab.id && tab.presence.held && !tab.takeover);
    const waits = inUse.map(async ({ id: busy, presence }) => {
      if (await presence.stopsWithin(parts.config.lastGood.wait_budget)) return;
      throw new Failure(
        "not_actionable",
        `the owner has touched ${busy} and is still using it. Nothing was done. Try again later.`,
      );
    });
    await Promise.all(waits);
  }

  return {
    list: () => tabs.list(task, caller.profile),
    candidates: () => parts.candidates.list(task, caller.profile),
    borrow: (named, inPlace) => borrowFor(call, parts, deadline, named, inPlace),
    return: (named, index) => returnFor(call, parts, named, index),
    returnInstead,
    identify(named, index) {
      const id = tabs.identify(task, caller.profile, { tab: named, index });
      if (id === undefined) throw noTab();
      return id;
    },
    async close(id, notes) {
      await letPersonFinish(id);
      await reconciler.require();
      const released = tabs.get(id);
      if (released && mayTakeUp(task, released)) await leases.close(released, "close", notes);
      else if (task.losses.of(id)) task.current.moveOn(id, tabs.of(task).at(-1)?.id);
      else await leases.close(held(id), "close", notes);
    },
    async release(id, notes) {
      await letPersonFinish(id);
      return describeDisposal(await leases.release(held(id), notes));
    },
    giveUp: async (id, notes) => leases.release(held(id), notes, true),
    async handOff(id, name, notes) {
      await reconciler.require();
      await held(id).examine();
      const to = tasks.named(name, caller);
      if (to === task)
        throw new Failure("bad_input", `you hold ${id} already. Nothing was done. Pass another agent's name as to.`);
      leases.handOff(held(id), to, notes);
      return to.agent;
    },
    async checkpoint(id, notes) {
      await held(id).examine();
      held(id).touch();
      const checkpoint = checkpoints.save(held(id), "asked", notes, true);
      parts.savedTabs.saveSoon();
      return checkpointLines(checkpoint);
    },
    pin(id, pinned) {
      const released = tabs.get(id);
      const tab = released && mayTakeUp(task, released) ? released : held(id);
      if (!tab.seat)
        throw new Failure("not_actionable", `${id} still waits for room. Nothing was done. Release a tab first.`);
      tab.guard("pinned", pinned);
      parts.savedTabs.saveSoon();
      parts.allocator.wake();
    },
    startTask(title, batch) {
      if (task.batch) tabs.announce({ type: "batch end", project: task.project });
      task.title = safeText(task, clip(title, 200));
      task.batch = safeText(task, clip(batch ?? "", 100));
      if (task.batch) tabs.announce({ type: "batch start", project: task.project });
      return `started ${quote(task.title ?? "")}`;
    },
    preflight: (id) => preflight(call, parts, id),
    async endTask(options) {
      await letPersonFinish();
      const disposal = await tasks.end(task, options);
      const earlier = loans.endings(task).filter((one) => one.task === task.id);
      const endings = [
        ...earlier.filter(({ tab, at }) => !disposal.returned.some((one) => one.tab === tab && one.at === at)),
        ...disposal.returned,
      ];
      if (endings.length > 0) return finalLines(endings, describeDisposal(disposal), options.outcome);
      return [`task ended; ${describeDisposal(disposal) || "it had no tabs"}`];
    },
    cite: (url) => addresses.cite(task, url),
    returned(urls) {
      for (const url of urls) addresses.note(task, url, "returned");
      return `noted ${count(urls.length, "URL")} as returned`;
    },
  };
}
