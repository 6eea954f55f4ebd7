import * as z from "zod";
import { formatDuration, parseDuration } from "../../core/duration.js";
import { Failure } from "../../core/errors.js";
import { clip, count, quote, tail } from "../../core/text.js";
import { sanitizeUrl } from "../../policy/sanitize.js";
import { type CleanupChoice, chooseCleanup } from "../../tabs/cleanup.js";
import { takeBack, takeBackCommand } from "../borrow/by-owner.js";
import type { Parts } from "../parts.js";
import { type Inventory, inventoryOf, type QueueEntry, refreshInventory, type TabEntry } from "../tabs/inventory.js";
import { type Command, defineCommand } from "./define.js";

const REASONS: Record<string, string> = {
  pinned: "pinned",
  auth: "signing in",
  unsaved: "holds unsaved input",
  download: "downloading",
  borrowed: "borrowed from the owner",
  takeover: "taken over by the owner",
};

function tabLine(tab: TabEntry, idleAfterMs: number): string {
  const guards = tab.protected.flatMap((reason) => REASONS[reason] ?? []);
  const activity = tab.pendingAction ? `running ${tab.pendingAction}` : `idle for ${formatDuration(tab.idleForMs)}`;
  const holder = tab.agent === null ? `released by ${tail(tab.lastAgent)}` : `leased to ${tail(tab.agent)}`;
  const fate = tab.protected.length === 0 ? [`in the pool; closes after ${formatDuration(idleAfterMs)} idle`] : guards;
  return `${tab.id.padEnd(5)} ${tab.url}\n      ${[holder + (tab.title ? ` for ${quote(tab.title)}` : ""), activity, ...fate].join(", ")}`;
}

function queueLine({ id, agent, priority, after, popup, state }: QueueEntry): string {
  const notes = [
    popup && `popup ${popup}`,
    priority !== 0 && `priority ${priority}`,
    after && `after ${after}`,
    state === "saved" && "saved until its agent returns",
  ];
  return `${id.padEnd(5)} ${[`${tail(agent)} waits for a tab`, ...notes].filter(Boolean).join(", ")}`;
}

function unknownLine(unreachable: string[] | undefined): string {
  return unreachable
    ? `the inventory is unknown: the remote browser of ${unreachable.join(", ")} does not answer. tabwarden keeps trying, and other profiles work on`
    : "the inventory is unknown: the browser does not answer, so this is what was last seen";
}

function inventoryLines(
  { limit, inventory, unreachable, tabs, queue }: Inventory,
  all: boolean,
  idleAfterMs: number,
): string[] {
  const source = limit.override === null ? "the default" : `set for this project; the default is ${limit.default}`;
  return [
    all
      ? `${count(tabs.length, "tab")} in this home`
      : `${tabs.length} of ${count(limit.effective, "tab")} open (${source})`,
    ...(inventory === "unknown" ? [unknownLine(unreachable)] : []),
    ...tabs.map((tab) => tabLine(tab, idleAfterMs)),
    ...queue.map(queueLine),
    "tabwarden tab-cleanup closes idle tabs that nothing protects; --dry-run shows which",
  ];
}

async function cleanUntracked({ profiles }: Parts, dryRun: boolean, { closed, kept }: CleanupChoice): Promise<void> {
  for (const [profile, browser] of profiles.running()) {
    for (const tab of await browser.untrackedTabs()) {
      const id = `${profile}:${tab.targetId.slice(0, 8).toLowerCase()}`;
      const url = sanitizeUrl(tab.url);
      if (await tab.mayHoldInput()) {
        kept.push({ id, reason: `untracked, and may hold unsaved input or a sign-in: ${url}` });
        continue;
      }
      if (!dryRun) await tab.close();
      closed.push({ id, reason: `untracked: ${url}` });
    }
  }
}

const duration = z.string().transform(parseDuration).pipe(z.number("must be a duration with a unit, such as 30m"));

export const tabCommands: Command[] = [
  takeBackCommand,
  defineCommand({
    name: "tabs",
    owners: false,
    input: z.object({ all: z.boolean().default(false) }),
    async run({ all }, { parts, project }) {
      const { idle_after } = parts.config.get().browser.tabs;
      await refreshInventory(parts, all ? undefined : project);
      parts.allocator.wake();
      const inventory = inventoryOf(parts, project, all);
      return { json: inventory, lines: inventoryLines(inventory, all, idle_after) };
    },
  }),
  defineCommand({
    name: "tab-cleanup",
    owners: ({ includeUntracked }) => includeUntracked,
    input: z.object({
      idleAfter: duration.optional(),
      maxTabs: z.int().min(0).optional(),
      includeUntracked: z.boolean().default(false),
      dryRun: z.boolean().default(false),
      all: z.boolean().default(false),
    }),
    async run({ idleAfter, maxTabs = Number.POSITIVE_INFINITY, includeUntracked, dryRun, all }, { parts, project }) {
      const { tabs, leases, reconciler, config } = parts;
      const scope = all ? undefined : project;
      await reconciler.require();
      await refreshInventory(parts, scope);
      const choice = chooseCleanup(
        tabs.board.seats(scope),
        Date.now(),
        idleAfter ?? config.get().browser.tabs.idle_after,
        maxTabs,
      );
      const doomed = dryRun ? [] : choice.closed.flatMap(({ id }) => tabs.get(id) ?? []);
      await Promise.all(doomed.map((tab) => leases.close(tab, "cleanup")));
      if (includeUntracked) await cleanUntracked(parts, dryRun, choice);
      const lines = [
        ...choice.closed.map(({ id, reason }) => `${dryRun ? "would close" : "closed"} ${id}: ${reason}`),
        ...choice.kept.map(({ id, reason }) => `kept ${id}: ${reason}`),
      ];
      return { json: choice, lines: lines.length > 0 ? lines : ["no tabs are open"] };
    },
  }),
  defineCommand({
    name: "tab-close",
    owners: true,
    input: z.object({ id: z.string().trim().toLowerCase() }),
    async run({ id }, { parts }) {
      const loan = parts.loans.get(id);
      if (loan) {
        const { json, lines } = await takeBack(parts, loan);
        return { json, lines: [`${id} was borrowed from you, so it was not closed`, ...lines] };
      }
      await parts.reconciler.require();
      const tab = parts.tabs.get(id);
      if (!tab)
        throw new Failure(
          "not_found",
          `there is no tab ${quote(clip(id, 20))}. Nothing was closed. See tabwarden tabs --all.`,
        );
      if (!tab.free) tab.task.losses.add(tab, "closed");
      await parts.leases.close(tab, "close");
      return { json: { closed: id }, lines: [`closed ${id}`] };
    },
  }),
  defineCommand({
    name: "project limit",
    owners: true,
    input: z.object({ tabs: z.int().min(1).or(z.literal("default")) }),
    async run({ tabs }, { parts, project }) {
      parts.config.get();
      parts.records.of(project).setLimit(tabs === "default" ? null : tabs);
      await parts.allocator.settle();
      const limit = parts.allocator.limitOf(project);
      const open = parts.tabs.board.seats(project).length;
      const lines = [
        `this project may have ${count(limit.effective, "tab")}${limit.effective < (limit.override ?? 0) ? ", which is the home's max_total" : ""}`,
        ...(open > limit.effective
          ? [`${open} are in use or protected; they close as they are released, and the overage is on record`]
          : []),
      ];
      return { json: { limit }, lines };
    },
  }),
];
