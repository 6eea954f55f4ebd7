// A page in a browser that has a window: a person can reach it, and sees a bar in it.
import type { Protocol, Session } from "../../cdp/connection.js";
import { ignore } from "../../core/deadline.js";
import type { BarState, OwnerInput, Point, WindowInput } from "../../injected/protocol.js";
import type { PageDocument } from "../document.js";
import type { Page } from "../page.js";
import { WINDOW_SCRIPT, WORLD } from "../scripts.js";
import { OwnInput } from "./own-input.js";

const BINDING = "reportWindowInput";
/** A person may send a password off before any call has seen it in its field. */
const PASSWORD_BINDING = "reportWindowPassword";
/** The bar keeps within this of the top, unless the agent's pointer is in its way. */
const BAR_ZONE_PX = 48;
/** Drawing the pointer in the middle of an action would hold the action up. */
const POINTER_LAG_MS = 80;
const RENEW_MS = 2000;
const LASTS_MS = 3 * RENEW_MS;

function policyIn(headers: Protocol.Network.Headers): string {
  return Object.entries(headers)
    .flatMap(([name, value]) => (/^content-security-policy/i.test(name) ? value : []))
    .join();
}

export class PageWindow {
  readonly ownInput = new OwnInput();
  #pointer: Point | null = null;
  #pointerLag: NodeJS.Timeout | undefined;
  #pictures = 0;
  #policy = "";
  #shown: { document: PageDocument; state: string; done: Promise<unknown> } | undefined;

  constructor(readonly page: Page) {
    let answered = { loaderId: "", policy: "" };
    page.session.on("Network.responseReceived", ({ type, frameId, loaderId, response }) => {
      if (type === "Document" && frameId === page.targetId) answered = { loaderId, policy: policyIn(response.headers) };
    });
    page.session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id !== page.targetId) return;
      this.#pointer = null;
      this.#policy = answered.loaderId === frame.loaderId ? answered.policy : "";
    });
    if (page.setUp.mayBeCutOff) this.#keepRenewing().catch(ignore);
  }

  attach(session: Session): Promise<unknown> {
    session.on("Runtime.executionContextCreated", () => void this.refresh());
    session.on("Runtime.bindingCalled", ({ name, payload }) => {
      if (name === BINDING) this.#hear(JSON.parse(payload) as WindowInput);
      if (name === PASSWORD_BINDING) this.page.host.person.typedPassword(JSON.parse(payload) as OwnerInput);
    });
    return Promise.all([
      ...[BINDING, PASSWORD_BINDING].map((name) =>
        session.send("Runtime.addBinding", { name, executionContextName: WORLD }),
      ),
      session.send("Page.addScriptToEvaluateOnNewDocument", {
        source: WINDOW_SCRIPT,
        worldName: WORLD,
        runImmediately: true,
      }),
    ]);
  }

  /** Resolves once the page shows the bar as it should now be. Never rejects. */
  async refresh(): Promise<void> {
    const { document } = this.page.frames.main;
    if (!document) return;
    const text = this.page.host.bar;
    const bar: BarState | null = text && {
      ...text,
      pointer: this.#pointer,
      hidden: this.#pictures > 0,
      policy: this.#policy,
      ...(this.page.setUp.mayBeCutOff && { lastsMs: LASTS_MS }),
    };
    const state = JSON.stringify(bar);
    if (this.#shown?.document !== document || this.#shown.state !== state) {
      const done = document.run("function(s){inWindow.show(s)}", [{ value: bar }]).catch(ignore);
      this.#shown = { document, state, done };
    }
    await this.#shown.done;
  }

  sentMouse({ type, x, y }: Protocol.Input.DispatchMouseEventRequest, acknowledged: Promise<unknown>): void {
    if (type === "mousePressed") this.ownInput.sent("press", acknowledged);
    if (type === "mouseWheel") this.ownInput.sent("wheel", acknowledged);
    void this.makeWay({ x, y });
  }

  /** Resolves once the bar is clear of a point that the agent is about to use. */
  async makeWay({ x, y }: Point): Promise<void> {
    const mayBeInTheWay = Math.min(y, this.#pointer?.y ?? y) < BAR_ZONE_PX;
    this.#pointer = { x, y };
    if (mayBeInTheWay) return this.refresh();
    this.#pointerLag ??= setTimeout(() => {
      this.#pointerLag = undefined;
      void this.refresh();
    }, POINTER_LAG_MS);
  }

  async withoutBar<T>(take: () => Promise<T>): Promise<T> {
    this.#pictures++;
    try {
      await this.refresh();
      return await take();
    } finally {
      this.#pictures--;
      void this.refresh();
    }
  }

  async #keepRenewing(): Promise<void> {
    for (;;) {
      await this.page.life.sleep(RENEW_MS);
      if (this.#shown) this.#shown.state = "";
      await this.refresh();
    }
  }

  #hear({ kind, at, onPause }: WindowInput): void {
    const { host } = this.page;
    if (kind === "release") host.person.button(false);
    else if (kind === "drag") host.person.dragged();
    else if (this.ownInput.explains(kind, at)) return;
    else if (onPause) host.pauseAgent();
    else if (kind === "press") host.person.button(true);
    else host.person.touch();
  }
}
