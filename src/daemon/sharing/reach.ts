// A listener, and the way that others reach it.
import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { Failure, messageOf, systemCode } from "../../core/errors.js";
import { listenAddress, publicOriginOf } from "../../sharing/address.js";
import { Listener, type Site, type Tls } from "../../sharing/listener.js";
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

export class Reach {
  readonly listener: Listener;
  readonly #address: { host: string; port: number };

  /** Checks the options, and opens nothing. */
  constructor(site: Site, options: ReachOptions) {
    const tls = tlsOf(options);
    this.#address = listenAddress(options.listen, tls !== undefined);
    this.listener = new Listener(site, tls);
    this.listener.publicOrigin = options.url === undefined ? undefined : publicOriginOf(options.url);
  }

  /** The address to give to others. */
  get origin(): string {
    return this.listener.publicOrigin ?? this.listener.origin;
  }

  get listen(): string {
    return `${this.#address.host}:${this.#address.port}`;
  }

  async open(): Promise<void> {
    const { host, port } = this.#address;
    await this.listener.listen(host, port).catch((error: unknown) => {
      const why = systemCode(error) === "EADDRINUSE" ? "another program has that port" : messageOf(error);
      throw new Failure("error", `${this.listen} cannot be listened on: ${why}. Pass another address to --listen.`);
    });
    this.#address.port = this.listener.port;
  }

  close(): Promise<void> {
    return this.listener.close();
  }
}
