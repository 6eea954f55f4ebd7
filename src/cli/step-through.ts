// `approve` without an id: one card after another.
import { describeError } from "../core/errors.js";
import type { CommandOutcome } from "../wire/messages.js";
import type { CommandSession } from "./send-command.js";
import type { Terminal } from "./terminal.js";

const WITH_ACTIONS = "with actions";

interface Card {
  id: string;
  kind: string;
  scopes: string[];
}

/** The scope that the owner chose, or what else they want done with the card. */
async function choose(terminal: Terminal, { id, kind, scopes }: Card, preferred: string | undefined): Promise<string> {
  const plain = scopes.find((scope) => scope === preferred) ?? scopes[0] ?? "once";
  const others = [...scopes.filter((scope) => scope !== plain), ...(kind === "sensitive" ? [WITH_ACTIONS] : [])];
  const offer = [
    `[y]es (${plain})`,
    ...[...others, "no", "skip", "quit"].map((word) => `[${word[0]}]${word.slice(1)}`),
  ];
  for (;;) {
    const typed = ((await terminal.ask(`Approve ${id}? ${offer.join(", ")}: `)) ?? "quit").trim().toLowerCase();
    const word = ["skip", "yes", "no", "quit", plain, ...others].find((one) => one.startsWith(typed));
    if (word) return word === "yes" ? plain : word;
  }
}

export async function stepThrough(session: CommandSession, scope: string | undefined): Promise<CommandOutcome> {
  session.confirmsEachStep();
  await session.send("key check");
  const answered: unknown[] = [];
  const seen: string[] = [];
  for (;;) {
    // Asked afresh each time: one yes may cover other cards, and new ones may have come.
    const { json, lines } = await session.send("requests", { next: true, except: seen });
    const [card] = json as Card[];
    if (!card) return { json: answered, lines: seen.length > 0 ? ["nothing else waits for you"] : lines };
    const terminal =
      session.terminal ??
      session.command.error(
        "bad_input: stepping through requests needs a terminal. Nothing was changed. List them with tabwarden requests, and name an id.",
      );
    seen.push(card.id);
    terminal.show(lines);
    const choice = await choose(terminal, card, scope);
    if (choice === "quit") return { json: answered, lines: ["the rest still waits"] };
    if (choice === "skip") continue;
    try {
      const { id } = card;
      const outcome = await (choice === "no"
        ? session.send("deny", { id })
        : session.send("approve", choice === WITH_ACTIONS ? { id, withActions: true } : { id, scope: choice }));
      answered.push(outcome.json);
      terminal.show(outcome.lines);
    } catch (error) {
      if (!describeError(error).startsWith("not_found")) throw error;
      terminal.show([describeError(error)]);
    }
  }
}
