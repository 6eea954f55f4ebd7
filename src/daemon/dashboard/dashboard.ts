// The dashboard as a part of the daemon. Nothing listens until someone asks for it.
import { hasDisplay } from "../../browser/display.js";
import { Failure, messageOf, systemCode } from "../../core/errors.js";
import { Access } from "../../dashboard/access.js";
import type { Events, OwnRole } from "../../dashboard/table.js";
import type { Viewer } from "../../dashboard/viewer.js";
import type { Listener } from "../../sharing/listener.js";
import { openInBrowser } from "../../wire/open-in-browser.js";
import { PanelSocket } from "../panel/socket.js";
import type { Parts } from "../parts.js";
import { Feed } from "./feed.js";

const HOST = "127.0.0.1";
/** A page that is opening needs time to connect, and one that was closed is not to come straight back. */
const REOPEN_MS = 20_000;

export class Dashboard {
  readonly access: Access;
  /** The side panel's sessions, which no port's change ends. */
  readonly panelAccess: Access;
  readonly viewers = new Set<Viewer>();
  /** Each is called for a page that has connected, and again when it has gained rights. */
  readonly greeters = new Set<(viewer: Viewer) => void>();
  /** While it listens. */
  port: number | undefined;
  readonly #feed: Feed;
  #server: Promise<Listener> | undefined;
  #openedAt = Number.NEGATIVE_INFINITY;

  constructor(readonly parts: Parts) {
    this.access = new Access(parts.home);
    this.panelAccess = new Access(parts.home, "panel.json");
    this.#feed = new Feed(parts, this.viewers);
    if (this.access.watched) setImmediate(() => this.#listening().catch(console.error));
  }

  /** How many of the viewers are the dashboard's own page, and no side panel. */
  get pages(): number {
    return [...this.viewers].filter((viewer) => this.accessOf(viewer) === this.access).length;
  }

  accessOf({ socket }: Viewer): Access {
    return socket instanceof PanelSocket ? this.panelAccess : this.access;
  }

  /** A one-time address. `place` is a view, such as `/request/r7`. */
  async address(role: OwnRole, place = "/"): Promise<string> {
    const { origin } = await this.#listening();
    return `${origin}/#${place}?code=${this.access.newCode(role)}`;
  }

  /** Something that the pages show has changed. They would also find out by themselves, a little later. */
  refresh(): void {
    this.#feed.soon();
  }

  broadcast<E extends keyof Events>(event: E, data: Events[E]): void {
    for (const viewer of this.viewers) viewer.send(event, data);
  }

  greet(viewer: Viewer): void {
    this.#feed.greet(viewer);
    for (const greeter of this.greeters) greeter(viewer);
  }

  signOutAll(): void {
    this.access.revokeAll();
    this.panelAccess.revokeAll();
    for (const viewer of this.viewers) viewer.signOut();
  }

  /** Opens a request's card on the desktop, unless a page is there to show it. */
  showCard(id: string): void {
    const { config, ownerKey } = this.parts;
    const isRecent = performance.now() - this.#openedAt < REOPEN_MS;
    if (this.viewers.size > 0 || isRecent || !config.lastGood.dashboard.auto_open || !hasDisplay()) return;
    this.#openedAt = performance.now();
    setImmediate(() =>
      this.address(ownerKey.isSet ? "visitor" : "owner", `/request/${id}`)
        .then(openInBrowser)
        .catch(console.error),
    );
  }

  #listening(): Promise<Listener> {
    this.#server ??= this.#listen().catch((error: unknown) => {
      this.#server = undefined;
      throw error;
    });
    return this.#server;
  }

  async #listen(): Promise<Listener> {
    const { parts, access } = this;
    const server = (await import("./listener.js")).dashboardListener(parts);
    const fixed = parts.config.get().dashboard.port;
    try {
      await server.listen(HOST, fixed ?? access.port ?? 0);
    } catch (error) {
      if (fixed === undefined && systemCode(error) === "EADDRINUSE") await server.listen(HOST, 0);
      else
        throw new Failure(
          "error",
          `the dashboard cannot listen: ${messageOf(error)}. Set dashboard.port in config.yaml to a free port.`,
        );
    }
    this.port = server.port;
    access.port = server.port;
    access.watched = false;
    return server;
  }

  join(viewer: Viewer): void {
    this.viewers.add(viewer);
    this.access.watched = this.pages > 0;
    viewer.life.onAbort(() => {
      this.viewers.delete(viewer);
      this.access.watched = this.pages > 0;
    });
    this.greet(viewer);
  }
}
