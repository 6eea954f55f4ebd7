// The addresses that each profile had open when its browser last ended, for the owner to reopen.
import * as z from "zod";
import { resumableUrl } from "../../flows/saved-runs.js";
import { isPrivateUrl } from "../../policy/sanitize.js";
import { originOf } from "../../policy/urls.js";
import { VersionedFile } from "../../store/versioned.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";

const NOTE_AFTER_MS = 1000;
const MAX_TABS = 20;

/** `browser` is the process whose tabs `urls` are, and `before` are those of the one before it. */
const session = z.object({ browser: z.number(), urls: z.array(z.string()), before: z.array(z.string()) });
const schema = z.object({ profiles: z.array(session.extend({ name: z.string() })) });

type Stored = z.infer<typeof schema>;

function addressOf(tab: Tab): string[] {
  const { redactor, isOwners } = tab.task;
  const url = (isOwners && tab.page?.url) || tab.url;
  const kept = resumableUrl(redactor.apply(url));
  return originOf(url) && kept === resumableUrl(url) && !isPrivateUrl(kept) ? [kept] : [];
}

export class LastTabs {
  readonly #file: VersionedFile<Stored>;
  #timer: NodeJS.Timeout | undefined;

  constructor(readonly parts: Parts) {
    this.#file = new VersionedFile(parts.home.file("last-tabs.json"), 1, schema, { expendable: true });
  }

  of(profile: string): string[] {
    const stored = this.#file.read()?.profiles.find(({ name }) => name === profile);
    const running = this.parts.profiles.running().find(([name]) => name === profile)?.[1];
    return (stored?.browser === running?.facts.pid ? stored?.before : stored?.urls) ?? [];
  }

  noteSoon(): void {
    this.#timer ??= setTimeout(() => this.note(), NOTE_AFTER_MS).unref();
  }

  /** A browser that has no tab left keeps those that it had last. */
  note(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const { profiles, tabs } = this.parts;
    const stored = this.#file.read()?.profiles ?? [];
    const changed = profiles.running().flatMap(([name, { facts }]) => {
      // The owner's browser restores its own tabs.
      if (facts.pid === null) return [];
      const own = [...tabs.all(), ...tabs.owners()].filter(({ profile }) => profile === name);
      const urls = [...new Set(own.flatMap(addressOf))].slice(-MAX_TABS);
      const last = stored.find((one) => one.name === name);
      const isSameBrowser = last?.browser === facts.pid;
      if (urls.length === 0 || (isSameBrowser && urls.join() === last.urls.join())) return [];
      return { name, browser: facts.pid, urls, before: (isSameBrowser ? last.before : last?.urls) ?? [] };
    });
    const others = stored.filter(({ name }) => !changed.some((one) => one.name === name));
    if (changed.length > 0) this.#file.write({ profiles: [...others, ...changed] });
  }
}
