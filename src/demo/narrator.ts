import { styleText } from "node:util";
import type { StepRecord } from "./agent.js";
import type { Check } from "./checks.js";
import { SCRIPTS } from "./scripts.js";

type Style = Parameters<typeof styleText>[0];

const COLOURS: Style[] = ["cyan", "magenta", "yellow", "blue"];
const NAME_WIDTH = Math.max(...SCRIPTS.map(({ name }) => name.length));
const WIDTH = Math.max(60, Math.min(process.stdout.columns || 110, 110));

function paint(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

function mark(ok: boolean): string {
  return ok ? paint("green", "✓") : paint("red", "✗");
}

function label(agent: string): string {
  const colour = COLOURS[SCRIPTS.findIndex(({ name }) => name === agent)] ?? "bold";
  return paint(colour, agent.padEnd(NAME_WIDTH));
}

/** A line of a reply, wrapped at spaces and set under its step. */
function quoted(line: string): string[] {
  const room = WIDTH - NAME_WIDTH - 8;
  const parts = line.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return parts.map((part) => paint("dim", `${" ".repeat(NAME_WIDTH + 6)}│ ${part}`));
}

/** Tells a person what happens, as it happens. */
export class Narrator {
  constructor(readonly silent: boolean) {}

  opening(browser: string, url: string): void {
    this.#print(
      paint(
        "bold",
        `${SCRIPTS.length} scripted agents share one browser (${browser}), each over its own MCP connection.`,
      ),
      `The site is a seed library at ${url}. The home and project are throwaway ones, and the demo plays their owner.`,
      "",
      ...SCRIPTS.map(({ name, goal }) => `  ${label(name)}  wants to ${goal}`),
      "",
    );
  }

  invitation(url: string, opened: boolean, seconds: number): void {
    this.#print(
      opened ? "The dashboard is opening in your browser. If it does not, open:" : "To watch in the dashboard, open:",
      `  ${url}`,
      `The agents start once it is open, or in ${seconds} s. Enter starts them now.`,
      "",
    );
  }

  beginning(): void {
    this.#print(paint("bold", "All at once, with the lines of tabwarden's replies that they check:"), "");
  }

  yourTurn(id: string, seconds: number): void {
    const otherwise = `After ${seconds} s, or Enter, the demo approves it.`;
    this.#print(paint("bold", `  Your turn: answer ${id} in the dashboard. ${otherwise}`));
  }

  lookAround(): void {
    this.#print(
      "Look around: step into a tab, or read the timeline. Close the page or press Enter to end the demo.",
      "",
    );
  }

  step(agent: string, { does, tool, ok, saw }: StepRecord): void {
    this.#print(`  ${label(agent)}  ${mark(ok)} ${does} ${paint("dim", `(${tool})`)}`, ...saw.flatMap(quoted));
  }

  checks(checks: readonly Check[]): void {
    this.#print(
      "",
      paint("bold", "What really happened:"),
      "",
      ...checks.map(({ name, ok }) => `  ${mark(ok)} ${name}`),
      "",
    );
  }

  success(seconds: number): void {
    this.#print(`The demo passed in ${seconds.toFixed(1)} s. Its daemon, browser and folders are gone.`);
  }

  #print(...lines: string[]): void {
    if (!this.silent) console.log(lines.join("\n"));
  }
}
