// A video file that ffmpeg writes from JPEG frames.
import { type ChildProcessByStdio, spawn, spawnSync } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { Failure } from "../core/errors.js";
import { clip } from "../core/text.js";

export const FRAMES_A_SECOND = 15;

const VPX = ["-deadline", "realtime", "-cpu-used", "8", "-b:v", "3M", "-crf", "12"];
/** For each kind of file, the encoders in order of choice: builds of ffmpeg differ in which they have. */
const ENCODERS: Record<string, Record<string, string[]> | undefined> = {
  ".webm": { libvpx: VPX, "libvpx-vp9": VPX },
  ".mp4": { libx264: ["-preset", "veryfast"], libopenh264: ["-b:v", "3M"], mpeg4: ["-q:v", "4"] },
};

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "brew install ffmpeg",
  win32: "winget install ffmpeg",
};

export function isVideoType(extension: string): boolean {
  return Object.hasOwn(ENCODERS, extension);
}

/** ffmpeg's arguments for that kind of file. Throws if there is no ffmpeg. */
export function encodingFor(extension: string): string[] {
  const { error, stdout, stderr } = spawnSync("ffmpeg", ["-encoders"], { encoding: "utf8", timeout: 30_000 });
  if (error) {
    const install = INSTALL[process.platform] ?? "on Debian: sudo apt-get install ffmpeg";
    throw new Failure(
      "unsupported",
      `record needs ffmpeg, which was not found on the PATH or did not start. Nothing was recorded. Install it (${install}).`,
    );
  }
  const [name, options = []] =
    Object.entries(ENCODERS[extension] ?? {}).find(([one]) => stdout.includes(` ${one} `)) ?? [];
  const timing = [/version n?([0-4]\.|5\.0)/.test(stderr) ? "-vsync" : "-fps_mode", "vfr"];
  const codec = [...(name ? ["-c:v", name] : []), ...options];
  return [...timing, "-enc_time_base", `1:${FRAMES_A_SECOND}`, ...codec, "-f", extension.slice(1)];
}

interface Size {
  width: number;
  height: number;
}

/** IVF is the simplest container that gives each frame its time, so that a busy machine drops frames and keeps up. */
function ivfHeader({ width, height }: Size): Buffer {
  const header = Buffer.alloc(32);
  header.write("DKIF");
  header.writeUInt16LE(header.length, 6);
  header.write("MJPG", 8);
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.writeUInt32LE(FRAMES_A_SECOND, 16);
  header.writeUInt32LE(1, 20);
  return header;
}

function ivfFrame(jpeg: Buffer, tick: number): Buffer {
  const header = Buffer.alloc(12);
  header.writeUInt32LE(jpeg.length);
  header.writeUInt32LE(tick, 4);
  return Buffer.concat([header, jpeg]);
}

export class Video {
  #ticks = 0;
  readonly #ffmpeg: ChildProcessByStdio<Writable, null, Readable>;
  /** With what ffmpeg said, if it failed. */
  readonly #exited: Promise<string | undefined>;

  /** A frame of another size is fitted into this one. */
  constructor(file: string, encoding: readonly string[], size: Size) {
    // Encoders need even sides.
    const sides = [size.width, size.height].map((side) => Math.max(2, side & ~1)).join(":");
    const fit = `scale=${sides}:force_original_aspect_ratio=decrease:out_range=tv,format=yuv420p,pad=${sides}:-1:-1,setsar=1`;
    const source = ["-f", "ivf", "-probesize", "32", "-i", "pipe:0"];
    // In a group of its own, Ctrl-C does not cut it short. It ends with its input.
    this.#ffmpeg = spawn("ffmpeg", ["-loglevel", "error", ...source, "-vf", fit, ...encoding, "-y", `file:${file}`], {
      stdio: ["pipe", "ignore", "pipe"],
      detached: true,
      windowsHide: true,
    });
    let said = "";
    this.#ffmpeg.stderr.on("data", (text) => {
      said = clip(said + String(text), 1000);
    });
    this.#ffmpeg.stdin.on("error", () => undefined);
    this.#ffmpeg.stdin.write(ivfHeader(size));
    this.#exited = new Promise((resolve) => {
      this.#ffmpeg.once("error", ({ message }) => resolve(message));
      this.#ffmpeg.once("close", (status) => resolve(status === 0 ? undefined : said.trim() || `status ${status}`));
    });
  }

  get seconds(): number {
    return Number((this.#ticks / FRAMES_A_SECOND).toFixed(1));
  }

  /** The frame is shown by the time that so many milliseconds are over. Gives false if ffmpeg takes no more. */
  async add(jpeg: Buffer, ms: number): Promise<boolean> {
    const ticks = Math.max(1, Math.round((ms * FRAMES_A_SECOND) / 1000));
    if (ticks <= this.#ticks) return true;
    this.#ticks = ticks;
    return !(await new Promise((resolve) => this.#ffmpeg.stdin.write(ivfFrame(jpeg, ticks - 1), resolve)));
  }

  async finish(): Promise<void> {
    this.#ffmpeg.stdin.end();
    const complaint = await this.#exited;
    if (complaint)
      throw new Failure("error", `ffmpeg failed: ${complaint}. Check the disk, or try the other of .webm and .mp4.`);
  }
}
