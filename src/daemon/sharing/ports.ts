// The dev servers that the owner shows to guests, each on a listener and origin of its own. They end with the daemon.
import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { Lane } from "../../core/lane.js";
import { Redactor } from "../../policy/redact.js";
import { sanitizeText } from "../../policy/sanitize.js";
import type { PortHost, PortSite } from "../../sharing/ports/site.js";
import type { SharedPortStatus } from "../../wire/messages.js";
import type { Guest } from "../guests/guest.js";
import { ForGuest } from "../guests/refusals.js";
import type { Parts } from "../parts.js";
import type { ReachOptions } from "./options.js";
import type { Reach } from "./reach.js";

const MAX_PORTS = 10;

interface Share {
  /** Its guests are let in. */
  project: string;
  site: PortSite<Guest>;
  reach: Reach;
}

export class SharedPorts {
  readonly #changes = new Lane();
  readonly #shares = new Map<number, Share>();

  constructor(readonly parts: Parts) {}

  get status(): SharedPortStatus[] {
    return [...this.#shares].map(([port, { project, reach }]) => ({ port, project, ...reach.status }));
  }

  /** The ports that a guest may open. */
  shownTo(guest: Guest): number[] {
    return [...this.#shares].filter(([, { site }]) => site.host.isWelcome(guest)).map(([port]) => port);
  }

  /** An address that lets the guest in, once. */
  entrance(guest: Guest, port: number): string {
    const share = this.#shares.get(port);
    if (share?.site.host.isWelcome(guest)) return share.reach.origin + share.site.entrance(guest);
    throw new ForGuest("not_found", "no such port is shared with you. Ask the owner to share it.");
  }

  /** On one origin, a dev server's scripts could use a guest's keys to the guests' page, or to another server. */
  checkApart(origin: string | undefined, besides?: number): void {
    const other = this.status.find(({ port, url }) => port !== besides && url === origin);
    if (other) throw takenBy(`the shared port ${other.port}`, other.url);
  }

  /** Takes the place of an earlier share of that port, which stays if this one cannot open. */
  start(port: number, project: string, options: ReachOptions): Promise<Reach> {
    return this.#inTurn(async () => {
      const [{ Reach }, site] = await Promise.all([import("./reach.js"), this.#siteFor(port, project)]);
      const [earlier, reach] = [this.#shares.get(port), new Reach(site, options)];
      this.#check(port, reach);
      this.#shares.delete(port);
      await reach.replace(earlier?.reach, () => earlier && this.#shares.set(port, earlier));
      this.#shares.set(port, { project, site, reach });
      return reach;
    });
  }

  /** Stops one, or all. Gives those that were shared. */
  stop(only?: number): Promise<number[]> {
    return this.#inTurn(async () => {
      const stopped = [...this.#shares].filter(([port]) => only === undefined || port === only);
      for (const [port] of stopped) this.#shares.delete(port);
      await Promise.all(stopped.map(([, { reach }]) => reach.close()));
      return stopped.map(([port]) => port);
    });
  }

  /** Without waiting for a tunnel that is still opening, which ends with the process. */
  async shutDown(): Promise<void> {
    await Promise.all([...this.#shares.values()].map(({ reach }) => reach.close()));
  }

  #inTurn<T>(change: () => Promise<T>): Promise<T> {
    return this.#changes.run(new Deadline(), change).finally(() => this.parts.guests.changed.notify());
  }

  #isOwn(port: number): boolean {
    const { dashboard, serving } = this.parts;
    return [dashboard.port, serving.port, ...[...this.#shares.values()].map(({ reach }) => reach.port)].includes(port);
  }

  #check(port: number, reach: Reach): void {
    if (this.#isOwn(port) || reach.port === port)
      throw new Failure(
        "policy",
        `port ${port} is one of tabwarden's own. Nothing was shared. Name your dev server's.`,
      );
    if (this.#shares.size >= MAX_PORTS && !this.#shares.has(port))
      throw new Failure("queue_full", `${MAX_PORTS} ports are shared. End one with tabwarden share-port PORT --stop.`);
    const { publicOrigin } = reach.listener;
    if (this.parts.serving.status?.url === `${publicOrigin}/mcp`)
      throw takenBy("the guests' page", String(publicOrigin));
    this.checkApart(publicOrigin, port);
  }

  async #siteFor(port: number, project: string): Promise<PortSite<Guest>> {
    const { PortSite } = await import("../../sharing/ports/site.js");
    const { DevServerProxy } = await import("../../sharing/ports/proxy.js");
    const host: PortHost<Guest> = {
      port,
      isWelcome: (guest) => guest.state === "admitted" && guest.project === project,
      isOwnPort: () => this.#isOwn(port),
      audit: (guest, what, outcome) => {
        const element = sanitizeText(new Redactor(this.parts.secrets.masked).apply(what));
        guest.audit("shared port", outcome, { origin: `http://localhost:${port}`, element });
      },
    };
    return new PortSite(host, new DevServerProxy(port));
  }
}

function takenBy(whom: string, origin: string): Failure {
  const why = "and a dev server needs an origin of its own";
  return new Failure("policy", `${origin} is the address of ${whom}, ${why}. Nothing was changed. Pass another --url.`);
}
