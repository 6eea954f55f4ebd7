// One page of the side panel, behind the extension's worker, as the socket that a viewer expects.
import { EventEmitter } from "node:events";
import type { Channel } from "../../browser/own/channel.js";
import { ignore } from "../../core/deadline.js";
import type { Trouble } from "../../core/extension.js";
import type { ViewerSocket } from "../../dashboard/viewer.js";

export class PanelSocket extends EventEmitter implements ViewerSocket {
  bufferedAmount = 0;
  isOpen = true;

  constructor(
    readonly channel: Channel,
    readonly id: number,
  ) {
    super();
  }

  send(text: string): void {
    if (!this.isOpen) return;
    this.bufferedAmount += text.length;
    this.channel.send("panel.send", [this.id, text], (error) => {
      this.bufferedAmount -= text.length;
      // A page that has missed something starts afresh.
      if (error) this.terminate();
    });
  }

  /** The worker tells of a page that has gone, so it is enough that the worker answers. */
  ping(): void {
    if (this.isOpen) this.channel.call("relay.hello").then(() => this.emit("pong"), ignore);
  }

  /** No code is passed on: a panel that was signed out comes back by itself, as a visitor. */
  close(): void {
    this.terminate();
  }

  terminate(trouble?: Trouble): void {
    if (this.isOpen) this.channel.send("panel.close", trouble ? [this.id, trouble] : [this.id], ignore);
    this.closed();
  }

  /** The other end has gone. */
  closed(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.emit("close");
  }
}
