// An sshd on loopback with keys and a configuration of its own, which allows nothing but forwards.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { freePort } from "./ports.ts";

const IS_ROOT = process.getuid() === 0;

/** Gives the path of a client's configuration, in which the server is `relay`, and `stranger` has the wrong key. */
export async function startSshd(world) {
  const folder = join(world.folder, "ssh");
  const file = (name) => join(folder, name);
  mkdirSync(folder);
  // As root, sshd wants the folder that its service would have made.
  if (IS_ROOT) mkdirSync("/run/sshd", { recursive: true });
  for (const key of ["host", "owner", "stranger"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", file(key)]);
  const port = await freePort();
  writeFileSync(file("known_hosts"), `[127.0.0.1]:${port} ${readFileSync(file("host.pub"), "utf8")}`);
  writeFileSync(
    file("sshd_config"),
    `ListenAddress 127.0.0.1:${port}
HostKey ${file("host")}
AuthorizedKeysFile ${file("owner.pub")}
PidFile none
StrictModes no
# Without PAM, a locked root is refused; with it, sshd runs only as root.
UsePAM ${IS_ROOT ? "yes" : "no"}
PasswordAuthentication no
KbdInteractiveAuthentication no
AllowTcpForwarding remote
MaxSessions 0
`,
  );
  writeFileSync(
    file("config"),
    `Host relay
  IdentityFile ${file("owner")}
  Port ${port}
  # Either would leave a forward behind that tabwarden cannot end.
  ForkAfterAuthentication yes
  ControlMaster auto
  ControlPath ${file("master")}
  ControlPersist 60
Host stranger
  IdentityFile ${file("stranger")}
Host *
  HostName 127.0.0.1
  User ${userInfo().username}
  IdentitiesOnly yes
  IdentityAgent none
  KexAlgorithms curve25519-sha256
  UserKnownHostsFile ${file("known_hosts")}
`,
  );
  const sshd = spawn("/usr/sbin/sshd", ["-D", "-e", "-f", file("sshd_config")], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(sshd, "exit");
  world.cleanups.push(() => sshd.kill() && exited);
  let log = "";
  sshd.stderr.on("data", (chunk) => {
    log += chunk;
  });
  await vi.waitFor(() => expect(log).toContain("Server listening"), 15_000);
  return { port, config: file("config") };
}
