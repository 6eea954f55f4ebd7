import { dial } from "../browser/remote/dial.js";
import { Endpoint, isEncrypted, isLoopback, reasonOf, refusal, Unreachable } from "../browser/remote/endpoint.js";
import type { RemoteSettings } from "../browser/remote/settings.js";
import { type Config, readConfig } from "../store/config.js";
import type { Home } from "../store/home.js";
import { remoteSettings } from "../store/remote-profiles.js";
import { type Finding, ok, warn } from "./finding.js";

/** A grid is only asked how it is: a session would take one of its browsers. */
async function greet(endpoint: Endpoint, { cdp, timeout }: RemoteSettings): Promise<string> {
  const signal = AbortSignal.timeout(timeout);
  if (cdp)
    return dial(await endpoint.socket(signal), timeout, signal, (connection, product) => {
      connection.close();
      return product;
    });
  const { status, body } = await endpoint.request("GET", "/status", signal);
  if (status !== 200) throw refusal(status);
  const { ready } = Object(body.value) as { ready?: unknown };
  if (ready === undefined) throw new Unreachable("it did not answer as a WebDriver does");
  return ready ? "a WebDriver that is ready" : "a WebDriver with no browser free now";
}

async function checkRemote(name: string, settings: RemoteSettings): Promise<Finding> {
  const endpoint = new Endpoint(settings);
  try {
    const detail = `${name}: ${await greet(endpoint, settings)}`;
    if (isEncrypted(endpoint.url) || isLoopback(endpoint.url)) return ok(detail);
    return warn(`${detail}, without TLS, so pages and typed secrets cross the network readable. Use TLS or a tunnel`);
  } catch (error) {
    const reason = reasonOf(error);
    const { protocol, pathname } = endpoint.url;
    // A service may take a socket at its root, and a Chromium's own port does not.
    const lacksPath = protocol.startsWith("ws") && pathname === "/" && /HTTP (?!40[13])/.test(reason);
    const next = lacksPath
      ? `Its address names no socket, so use the form ${protocol.replace("ws", "http")}//HOST:PORT for`
      : "Start it, or mend";
    return { status: "fail", detail: `${name}: ${reason}. ${next} profiles.${name} in config.yaml` };
  }
}

export async function checkRemotes(home: Home): Promise<Finding | undefined> {
  let config: Config;
  try {
    config = readConfig(home);
  } catch {
    // The check of the config tells of that.
    return undefined;
  }
  const findings = await Promise.all(
    Object.keys(config.profiles).flatMap((name) => {
      const settings = remoteSettings(config, name);
      return settings ? checkRemote(name, settings) : [];
    }),
  );
  const sorted = ["fail", "warn", "ok"].flatMap((worst) => findings.filter((one) => one.status === worst));
  const status = sorted[0]?.status;
  const details = sorted.map((one) => (one.status === status ? one.detail : `(${one.status}) ${one.detail}`));
  return status && { status, detail: details.join("; ") };
}
