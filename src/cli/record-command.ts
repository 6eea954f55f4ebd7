import { lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, InvalidArgumentError } from "commander";
import { parseDuration } from "../core/duration.js";
import { Failure, messageOf } from "../core/errors.js";
import { tail } from "../core/text.js";
import { expandTilde, Home } from "../store/home.js";
import { Link, LinkLost } from "../wire/link.js";
import type { Footage } from "../wire/messages.js";
import { keyFromEnvironment } from "./owner-key.js";
import { CommandSession, printOutcome } from "./send-command.js";
import { encodingFor, FRAMES_A_SECOND, isVideoType, Video } from "./video.js";

const FIRST_FRAME_MS = 10_000;
const ENDINGS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

interface Options {
  tab?: string;
  output?: string;
  duration?: number;
}

interface Job {
  file: string;
  encoding: string[];
  durationMs: number | undefined;
  fetch(): Promise<Footage>;
  onStart(): void;
}

function duration(text: string): number {
  const ms = parseDuration(/^[\d.]+$/.test(text) ? `${text}s` : text);
  if (ms) return ms;
  throw new InvalidArgumentError("Give a length such as 10s or 5m.");
}

/** The clock starts with the first frame. */
async function film({
  file,
  encoding,
  durationMs,
  fetch,
  onStart,
}: Job): Promise<{ seconds: number; withheld: boolean }> {
  let isStopped = false;
  let withheld = false;
  const stop = (): void => {
    isStopped = true;
  };
  for (const signal of ENDINGS) process.once(signal, stop);
  const next = async (): Promise<Footage["frame"]> => {
    const { state, frame } = await fetch();
    withheld ||= state === "withheld";
    isStopped ||= state === "over";
    return frame;
  };

  let first: Footage["frame"];
  for (const end = performance.now() + FIRST_FRAME_MS; !first && !isStopped && performance.now() < end; )
    first = await next();
  if (!first) {
    const why = withheld ? "the tab shows what only the owner may record" : "the tab gave no picture";
    throw new Failure(withheld ? "policy" : "not_found", `${why}. Nothing was recorded.`);
  }
  const start = performance.now();
  const limitMs = durationMs ?? Number.POSITIVE_INFINITY;
  const video = new Video(file, encoding, first);
  onStart();
  try {
    let shown = Buffer.from(first.data, "base64");
    for (let ms = 0; (await video.add(shown, ms)) && !isStopped && ms < limitMs; ) {
      const [frame] = await Promise.all([next(), sleep(1000 / FRAMES_A_SECOND)]);
      if (frame) shown = Buffer.from(frame.data, "base64");
      ms = Math.min(performance.now() - start, limitMs);
    }
  } finally {
    await video.finish();
  }
  return { seconds: video.seconds, withheld };
}

function claim(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    throw new Failure("error", `the file cannot be made: ${messageOf(error)}. Nothing was recorded. Choose another.`);
  }
}

/** The tab and the file, which may each be an argument or an option. */
function wishOf(command: Command): { tab: string | undefined; file: string } {
  const options = command.opts<Options>();
  const isTab = (word: string): boolean => /^t?\d+$/i.test(word);
  const [tab, ...otherTabs] = [...command.args.filter(isTab), ...(options.tab ? [options.tab] : [])];
  const [named, ...otherFiles] = [
    ...command.args.filter((word) => !isTab(word)),
    ...(options.output ? [options.output] : []),
  ];
  if (otherTabs.length + otherFiles.length > 0) command.error("error: name one tab, such as t3, and one file.");
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "");
  const file = resolve(expandTilde(named ?? `recording-${stamp}.webm`));
  if (!isVideoType(extname(file).toLowerCase())) command.error("error: the file's name must end in .webm or .mp4.");
  return { tab, file };
}

async function record(command: Command): Promise<void> {
  const { file, ...wish } = wishOf(command);
  const encoding = encodingFor(extname(file).toLowerCase());
  if (lstatSync(file, { throwIfNoEntry: false }))
    throw new Failure(
      "bad_input",
      `${tail(file)} exists, and is not replaced. Nothing was recorded. Choose another name.`,
    );
  const link = await Link.connect(new Home());
  if (!link) throw new Failure("not_found", "no tab is open. Nothing was recorded. Open a page first.");
  await CommandSession.run(
    command,
    async (session) => {
      const { json } = await session.send("record", { ...wish, file, hasKey: keyFromEnvironment !== undefined });
      const { tab, recording } = json as { tab: string; recording: string };
      session.closeTerminal();
      claim(file);
      const durationMs = command.opts<Options>().duration;
      const { seconds, withheld } = await film({
        file,
        encoding,
        durationMs,
        onStart: () => console.error(`recording ${tab}${durationMs ? "" : "; Ctrl-C ends it"}`),
        fetch: () =>
          link.request("footage", { recording }).catch((error: unknown) => {
            if (error instanceof LinkLost) return { state: "over" };
            throw error;
          }),
      }).catch((error: unknown) => {
        if (statSync(file, { throwIfNoEntry: false })?.size === 0) rmSync(file);
        throw error;
      });
      const note = "note: the picture stands still where the tab showed what only the owner may record";
      const lines = [`saved ${seconds} s of ${tab} to ${tail(file)}`, ...(withheld ? [note] : [])];
      printOutcome(command, { json: { tab, file, seconds, bytes: statSync(file).size, withheld }, lines });
    },
    link,
  );
}

export function addRecordCommand(program: Command): void {
  program
    .command("record")
    .description("save a tab as video, with ffmpeg (the owner's, unless --agent holds the tab)")
    .argument("[tab]", "default: the only one open")
    .argument("[file]", "a new .webm or .mp4 file (default: recording-TIME.webm)")
    .option("--tab <id>", "the tab")
    .option("-o, --output <file>", "the file")
    .option("--duration <time>", "such as 10s (default: until Ctrl-C, or until the tab closes)", duration)
    .option("--json", "print {tab, file, seconds, bytes, withheld}")
    .action((_tab: unknown, _file: unknown, _options: unknown, command: Command) => record(command));
}
