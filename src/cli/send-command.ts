// Sending a command to the daemon, with the owner's proof if it asks for that.
import type { Command } from "commander";
import { Failure } from "../core/errors.js";
import { tail } from "../core/text.js";
import { Home } from "../store/home.js";
import { Link } from "../wire/link.js";
import type { CommandOutcome, Proof, ProofNeeded } from "../wire/messages.js";
import { connectOrStart } from "../wire/start-daemon.js";
import { identityOf } from "./agent-options.js";
import { keyFromEnvironment } from "./owner-key.js";
import { Terminal } from "./terminal.js";

function fullName(command: Command): string {
  return command.parent?.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

const HOW_TO_PROVE = {
  key: "their key, typed at a terminal or in TABWARDEN_OWNER_KEY",
  confirmation: "their confirmation at a terminal, since this home has no owner's key",
};

/** One run of the command line. The owner proves themselves at most once in it. */
export class CommandSession {
  #proof: Proof = { key: keyFromEnvironment };
  #terminal: Terminal | undefined;

  private constructor(
    readonly command: Command,
    readonly link: Link,
  ) {}

  static async run<T>(command: Command, work: (session: CommandSession) => Promise<T>, link?: Link): Promise<T> {
    const session = new CommandSession(command, link ?? (await connectOrStart(new Home())));
    try {
      return await work(session);
    } finally {
      session.closeTerminal();
      session.link.close();
    }
  }

  get terminal(): Terminal | undefined {
    this.#terminal ??= Terminal.open();
    return this.#terminal;
  }

  /** Ctrl-C is then a signal again. */
  closeTerminal(): void {
    this.#terminal?.close();
    this.#terminal = undefined;
  }

  /** For a command that asks at the terminal before each thing it does: those answers are the confirmation. */
  confirmsEachStep(): void {
    if (this.terminal) this.#proof.confirmed = true;
  }

  async send(name: string, input: object = {}): Promise<CommandOutcome> {
    const flags = Object.fromEntries(this.command.options.map((option) => [option.attributeName(), option.long]));
    const call = { name, input, flags, identity: identityOf(this.command, "cli", true) };
    const reply = await this.link.request("command", { ...call, proof: this.#proof });
    if (!("needs" in reply)) return reply;
    this.#proof = await this.#askForProof(reply);
    const second = await this.link.request("command", { ...call, proof: this.#proof });
    if ("needs" in second) throw this.#unproven(second);
    return second;
  }

  async #askForProof(needed: ProofNeeded): Promise<Proof> {
    const { terminal } = this;
    if (!terminal) throw this.#unproven(needed);
    terminal.show(needed.preview ?? []);
    if (needed.needs === "key")
      return { key: (await terminal.ask("The owner's key: ", { hidden: true })) || undefined };
    const typed = tail(["tabwarden", fullName(this.command), ...this.command.args].join(" "));
    const answer = await terminal.ask(`Are you the owner, and do you confirm ${typed}? [y/N] `);
    return { confirmed: /^y(es)?$/i.test(answer?.trim() ?? "") };
  }

  #unproven({ needs }: ProofNeeded): Failure {
    const see = /^(approve|deny)$/.test(fullName(this.command)) ? " tabwarden requests lists what waits." : "";
    return new Failure(
      "denied",
      `${fullName(this.command)} is the owner's command, and needs ${HOW_TO_PROVE[needs]}. Nothing was changed. If you are an agent, ask the owner to run it.${see}`,
    );
  }
}

export function sendCommand(command: Command, name: string, input: object = {}): Promise<CommandOutcome> {
  return CommandSession.run(command, (session) => session.send(name, input));
}

export function printOutcome(command: Command, { json, lines, status = 0 }: CommandOutcome): void {
  console.log(command.optsWithGlobals<{ json?: boolean }>().json ? JSON.stringify(json) : lines.join("\n"));
  process.exitCode = status;
}

/**
 * Makes a command send its arguments and options, by name, to the daemon's command of the same name. One that has an
 * outcome `withoutDaemon` starts none.
 */
export function forwarded(command: Command, withoutDaemon?: CommandOutcome): Command {
  return command.option("--json", "print JSON").action(async () => {
    const named = command.registeredArguments.map((argument, index) => [argument.name(), command.processedArgs[index]]);
    const input: object = { ...command.opts(), ...Object.fromEntries(named) };
    const link = withoutDaemon && (await Link.connect(new Home()));
    if (withoutDaemon && !link) return printOutcome(command, withoutDaemon);
    printOutcome(command, await CommandSession.run(command, (session) => session.send(fullName(command), input), link));
  });
}
