// A listener, and the way that others reach it.
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { ignore } from "../../core/deadline.js";
import { Failure, messageOf, systemCode } from "../../core/errors.js";
import { listenAddress, publicOriginOf } from "../../sharing/address.js";
import { Listener, type Site, type Tls } from "../../sharing/listener.js";
import { chooseTunnel, programFor, type TunnelChoice } from "../../sharing/tunnels/choice.js";
import { Tunnel } from "../../sharing/tunnels/tunnel.js";
import type { ReachStatus } from "../../wire/messages.js";
import type { ReachOptions } from "./options.js";

function tlsOf({ tlsCert, tlsKey }: ReachOptions): Tls | undefined {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined)
    throw new Failure("bad_input", "--tls-cert and --tls-key go together. Nothing was changed. Pass both.");
  try {
    const tls = { cert: readFileSync(tlsCert), key: readFileSync(tlsKey) };
    if (new X509Certificate(tls.cert).checkPrivateKey(createPrivateKey(tls.key))) return tls;
    throw new Error("the key is not that certificate's");
  } catch (error) {
    throw new Failure(
      "bad_input",
      `the certificate and key cannot be used (${messageOf(error)}). Nothing was changed. Pass a matching pair of PEM files, the key without a passphrase.`,
    );
  }
}

const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

export class Reach {
  readonly listener: Listener;
  readonly #address: { host: string; port: number };
  readonly #choice: TunnelChoice | undefined;
  #tunnel: Tunnel | undefined;

  /** Checks the options, and opens nothing. */
  constructor(
    site: Site,
    readonly options: ReachOptions,
  ) {
    const tls = tlsOf(options);
    this.#address = listenAddress(options.listen, tls !== undefined);
    this.listener = new Listener(site, tls);
    this.listener.publicOrigin = options.url === undefined ? undefined : publicOriginOf(options.url);
    this.#choice = chooseTunnel(options, { origin: this.listener.publicOrigin, tls: tls !== undefined });
  }

  /** The address to give to others. */
  get origin(): string {
    return this.listener.publicOrigin ?? this.listener.origin;
  }

  get listen(): string {
    return `${this.#address.host}:${this.#address.port}`;
  }

  get port(): number {
    return this.#address.port;
  }

  get status(): ReachStatus {
    return { url: this.origin, listen: this.listen, ...(this.#tunnel && { tunnel: this.#tunnel.state }) };
  }

  /** Takes the place of an earlier one, whose port it may want. If it cannot open, that one opens again. */
  async replace(earlier: Reach | undefined, restored: () => void): Promise<void> {
    await earlier?.close();
    try {
      await this.#open();
    } catch (error) {
      if (earlier) await earlier.#open().then(restored, ignore);
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#tunnel?.close(), this.listener.close()]);
  }

  async #open(): Promise<void> {
    const { host, port } = this.#address;
    await this.listener.listen(host, port).catch((error: unknown) => {
      const why = systemCode(error) === "EADDRINUSE" ? "another program has that port" : messageOf(error);
      throw new Failure("error", `${this.listen} cannot be listened on: ${why}. Pass another address to --listen.`);
    });
    this.#address.port = this.listener.port;
    if (!this.#choice) return;
    const near = { host: LOOPBACK_OF[host] ?? host, port: this.port, tls: this.options.tlsCert !== undefined };
    this.#tunnel = new Tunnel(programFor(this.#choice, near), this.options.shell, (origin) => {
      this.listener.publicOrigin = origin;
    });
    await this.#tunnel.open().catch(async (error: unknown) => {
      await this.listener.close();
      throw error;
    });
  }
}
