// Which commands are the owner's is read from the command line's own tree. A test holds that equal to the daemon's table.
import type { Command } from "commander";

const isMarked = (description: string): boolean => description.endsWith("(the owner's)");

/** The name of the owner's command that these arguments give, if they give one. */
export function ownersCommand(program: Command, args: string[]): string | undefined {
  const chain = [program];
  const flags: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (word.startsWith("-")) {
      flags.push(word);
      const option = chain.flatMap(({ options }) => options).find(({ long }) => long === word);
      if (option?.required) at++;
      continue;
    }
    const next = chain.at(-1)?.commands.find((one) => one.name() === word || one.aliases().includes(word));
    if (next) chain.push(next);
    else if (chain.length === 1) return undefined;
  }
  const command = chain.at(-1) ?? program;
  if (["--help", "-h"].includes(flags.at(-1) ?? "") && flags.at(-1) === args.at(-1) && !flags.includes("--"))
    return undefined;
  const names = chain.slice(1).map((one) => one.name());
  if (isMarked(command.description())) return names.join(" ");
  const option = command.options.find(({ long = "", description }) => isMarked(description) && flags.includes(long));
  return option && [...names, option.long].join(" ");
}
