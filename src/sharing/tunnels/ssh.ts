// ssh -R, with the owner's own configuration and keys.
import type { NearEnd, Reading, TunnelProgram } from "./program.js";

export interface SshTunnel {
  kind: "ssh";
  destination: string;
  port?: string | undefined;
  config?: string | undefined;
  /** Where the server listens. Without a port, on the near end's. */
  far: { host: string; port?: number | undefined };
  /** What stands in front of the far end. */
  origin?: string | undefined;
}

/** Given on the command line, these outrank the owner's configuration. */
const OPTIONS = [
  "BatchMode=yes",
  "ExitOnForwardFailure=yes",
  "ConnectTimeout=15",
  "ServerAliveInterval=10",
  "ServerAliveCountMax=3",
  // A forward that a shared connection or a forked process holds would outlive the process that we end.
  "ControlPath=none",
  "ForkAfterAuthentication=no",
  "ClearAllForwardings=no",
];

const CHATTER = /^(debug\d|OpenSSH_|Authenticated to |Transferred: |Bytes per second)/;

const NEXT_STEPS: [RegExp, string][] = [
  [/host key/i, "Connect once with ssh yourself, to check and accept the server's key."],
  [/permission denied/i, "ssh cannot ask for a password here: load a key with ssh-add, or name one in its config."],
  [
    /port forwarding failed/i,
    "That port is taken on the server, or it allows no forwarding: choose another with --ssh-listen.",
  ],
  [/bad configuration option: forkafter/i, "Install OpenSSH 8.7 or later."],
];

export function sshProgram({ destination, port, config, far, origin }: SshTunnel, near: NearEnd): TunnelProgram {
  const farEnd = `${far.host}:${far.port ?? near.port}`;
  // The owner's configuration may ask for other forwards.
  const success = new RegExp(`^debug1: remote forward success for: .*, connect \\S+:${near.port}$`);
  const read = (line: string): Reading | undefined => {
    if (success.test(line)) return { up: origin ?? new URL(`${near.tls ? "https" : "http"}://${farEnd}`).origin };
    if (!near.tls && /^debug1: Remote: Forwarding listen address .* overridden by server GatewayPorts/.test(line))
      return {
        unsafe:
          "the server would offer plain HTTP on all its addresses. Set GatewayPorts to no or clientspecified in its sshd_config, or give --tls-cert and --tls-key.",
      };
    return CHATTER.test(line) ? undefined : { words: line };
  };
  return {
    command: "ssh",
    args: [
      // Only with -v does ssh say that the server has taken the forward.
      ...["-v", "-N", "-T", "-a", "-x"],
      ...(config ? ["-F", config] : []),
      ...(port ? ["-p", port] : []),
      ...OPTIONS.flatMap((option) => ["-o", option]),
      ...["-R", `${farEnd}:${near.host}:${near.port}`, "--", destination],
    ],
    label: `ssh to ${destination}`,
    addressChanges: false,
    reader: () => read,
    howToInstall: "Install OpenSSH's client",
    nextStep: (lastWords) =>
      NEXT_STEPS.find(([pattern]) => pattern.test(lastWords))?.[1] ??
      `Check that ssh ${destination} works without a question.`,
  };
}
