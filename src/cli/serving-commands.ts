import { resolve } from "node:path";
import type { Command } from "commander";
import { expandTilde } from "../store/home.js";
import { forwarded } from "./send-command.js";

function file(path: string): string {
  return resolve(expandTilde(path));
}

/** The options that say where a listener listens, and how others reach it. */
function withReachOptions(command: Command): Command {
  return command
    .option(
      "--listen <host:port>",
      "where to listen; beyond loopback it needs TLS (default: a random port on 127.0.0.1)",
    )
    .option("--tls-cert <file>", "a certificate chain, in PEM", file)
    .option("--tls-key <file>", "its private key, in PEM", file)
    .option("--url <origin>", "the address that others use, such as your reverse proxy's")
    .option("--tunnel <kind>", "keep one open: cloudflared, cloudflared:NAME or ssh:[USER@]HOST[:PORT]")
    .option("--ssh-listen <[host:]port>", "where the ssh server listens (default: the same port, on its loopback)")
    .option("--ssh-config <file>", "in place of ~/.ssh/config", file)
    .hook("preAction", () => {
      const { PATH, SSH_AUTH_SOCK } = process.env;
      command.setOptionValue("shell", { PATH, SSH_AUTH_SOCK });
    });
}

export function addServingCommands(program: Command): void {
  forwarded(
    withReachOptions(program.command("serve"))
      .description("have the daemon offer the tools over HTTP, to agents with a token (the owner's)")
      .option("--stop", "stop listening; tokens are kept"),
  );
  forwarded(
    withReachOptions(program.command("share-port [port]"))
      .description("show this project's guests a dev server on localhost (the owner's)")
      .option("--stop", "stop sharing that port, or all"),
  );
  const token = program.command("token").description("keys for remote agents");
  forwarded(
    token
      .command("create <name>")
      .description("make one for this project and --profile, and show it once (the owner's)"),
  );
  forwarded(token.command("list").description("list their names, projects and profiles"));
  forwarded(token.command("revoke <name>").description("end one, with its calls and tasks (the owner's)"));
}
