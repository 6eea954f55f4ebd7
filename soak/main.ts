import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import { Command, InvalidArgumentError } from "commander";
import { type Results, Soak } from "./soak.js";
import { Stage } from "./stage.js";

/** Resolved from the bundle, in soak/dist. */
const BIN = fileURLToPath(new URL("../../bin/tabwarden.cjs", import.meta.url));
const FAULTS_SHOWN = 10;

function between(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

function toText({ agents, actions, seconds, seed, kills, outcomes, pendingAnswers, checks }: Results): string {
  const tally = (counts: object): string =>
    Object.entries(counts)
      .map(([name, count]) => `${name} ${count}`)
      .join(", ");
  return [
    `${agents} agents, ${actions} actions, ${seconds} s, seed ${seed}`,
    `killed: ${tally(kills)}`,
    `outcomes: ${tally(outcomes)}; ${pendingAnswers} answers of pending on the way`,
    ...checks.flatMap(({ verdict, name, found, faults }) => [
      `${verdict.padEnd(4)} ${name}: ${found}`,
      ...faults.slice(0, FAULTS_SHOWN).map((fault) => `       ${fault}`),
      ...(faults.length > FAULTS_SHOWN ? [`       and ${faults.length - FAULTS_SHOWN} more; --json has all`] : []),
    ]),
  ].join("\n");
}

const command = new Command("npm run soak --")
  .description("Run 20 agents on 4 tabs while renderers, the browser, clients and the daemon are killed.")
  // The audit log must still hold the first action's line at the end.
  .option("--actions <n>", "how many actions in all", between(100, 100_000), 10_000)
  .option("--seed <n>", "decides the errands and the kills (default: a new one)", between(0, 2 ** 32))
  .option("--json", "print the results as JSON")
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const { actions, seed = randomInt(2 ** 20), json } = command.opts<{ actions: number; seed?: number; json?: true }>();
if (process.platform !== "linux") command.error("The soak finds its processes in /proc. Run it on Linux.");

const stage = new Stage(BIN);
const soak = new Soak(stage, seed, actions);
// The daemon outlives its clients, so an interrupted run must end in order too.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => soak.halt(`interrupted by ${signal}`));
console.error(`seed ${seed}, in ${stage.folder}`);
soak.ledger.listeners.push((count) => {
  if (count % 500 === 0) console.error(`${count} actions after ${Math.round(process.uptime())} s`);
});

const results = await soak.run();
const ok = results.checks.every(({ verdict }) => verdict !== "FAIL");
console.log(json ? JSON.stringify({ ok, ...results }, null, 2) : toText(results));
if (ok) await stage.remove();
else console.error(`The home is kept in ${stage.home}.`);
process.exitCode = ok ? 0 : 1;
