// Which tunnel the owner's options ask for. It only decides: nothing here starts a program or connects.
import { Failure } from "../../core/errors.js";
import { isLoopbackName } from "../../core/hosts.js";
import { clip, quote } from "../../core/text.js";
import { type CloudflaredTunnel, cloudflaredProgram } from "./cloudflared.js";
import type { NearEnd, TunnelProgram } from "./program.js";
import { type SshTunnel, sshProgram } from "./ssh.js";

export type TunnelChoice = SshTunnel | CloudflaredTunnel;

export interface TunnelOptions {
  tunnel?: string | undefined;
  sshConfig?: string | undefined;
  sshListen?: string | undefined;
}

/** What the other options say. */
interface Setting {
  /** From `--url`. */
  origin?: string | undefined;
  tls: boolean;
}

// No part starts with a dash, or holds anything that a shell would read: a ProxyCommand hands host and user to one.
const NAME = String.raw`\w[\w.-]*`;
const HOST = String.raw`(?:${NAME}|\[[\da-fA-F:]+\])`;
const SSH = new RegExp(String.raw`^ssh:(?://)?((?:${NAME}@)?${HOST})(?::(\d+))?$`);
const FAR_END = new RegExp(String.raw`^(?:(${HOST}):)?(\d+)$`);
const CLOUDFLARED = new RegExp(`^cloudflared(?::(${NAME}))?$`);

const isPort = (text: string): boolean => Number(text) >= 1 && Number(text) <= 65_535;
const shown = (text: string): string => quote(clip(text, 80));

function refuse(why: string): never {
  throw new Failure("bad_input", `${why} Nothing was changed.`);
}

function farEnd(sshListen: string | undefined, { tls, origin }: Setting): SshTunnel["far"] {
  if (sshListen === undefined) return { host: "127.0.0.1" };
  const [, host = "127.0.0.1", port = ""] = FAR_END.exec(sshListen) ?? [];
  if (!isPort(port)) refuse(`--ssh-listen takes PORT or HOST:PORT, not ${shown(sshListen)}.`);
  if (isLoopbackName(host)) return { host, port: Number(port) };
  if (!tls)
    refuse(
      `the server would offer plain HTTP on ${host}, where keys could be read on their way. Leave the host out and put a reverse proxy with TLS in front, or give --tls-cert and --tls-key.`,
    );
  if (!origin) refuse("--ssh-listen beyond the server's loopback needs --url, the https address that others use.");
  return { host, port: Number(port) };
}

function cloudflared(name: string | undefined, { tls, origin }: Setting): CloudflaredTunnel {
  if (tls) refuse("Cloudflare provides this tunnel's TLS. Leave out --tls-cert and --tls-key.");
  if (name === undefined) {
    if (origin) refuse("Cloudflare picks a quick tunnel's address. Leave out --url, or use --tunnel cloudflared:NAME.");
    return { kind: "cloudflared" };
  }
  if (!origin?.startsWith("https:")) refuse("a named tunnel needs --url, the https address that is routed to it.");
  return { kind: "cloudflared", named: { name, origin } };
}

export function chooseTunnel(options: TunnelOptions, setting: Setting): TunnelChoice | undefined {
  const { tunnel, sshConfig, sshListen } = options;
  const [, destination, port] = SSH.exec(tunnel ?? "") ?? [];
  if (destination && isPort(port ?? "22")) {
    const far = farEnd(sshListen, setting);
    const bare = destination.replace(/[[\]]/g, "");
    return { kind: "ssh", destination: bare, port, config: sshConfig, far, origin: setting.origin };
  }
  const named = CLOUDFLARED.exec(tunnel ?? "");
  if (tunnel !== undefined && !named)
    refuse(`--tunnel takes cloudflared, cloudflared:NAME or ssh:[USER@]HOST[:PORT], not ${shown(tunnel)}.`);
  if (sshConfig !== undefined || sshListen !== undefined)
    refuse("--ssh-config and --ssh-listen go with --tunnel ssh:HOST.");
  return named ? cloudflared(named[1], setting) : undefined;
}

export function programFor(choice: TunnelChoice, near: NearEnd): TunnelProgram {
  return choice.kind === "ssh" ? sshProgram(choice, near) : cloudflaredProgram(choice, near);
}
