// When a streamed answer is complete.

/** A site may take its stop button away before it draws the last words. */
const STABLE_MS = 2000;
/** Where streaming was never seen, its sign may have changed, and a pause could pass for the end. */
const STABLE_UNSIGNALLED_MS = 4000;
const SILENCE_MS = 180_000;

export type Progress = "waiting" | "streaming" | "complete" | "silent";

export class AnswerWatch {
  text = "";
  #sawStreaming = false;
  #stirredAt: number;

  constructor(now: number) {
    this.#stirredAt = now;
  }

  see({ text, streaming }: { text: string; streaming: boolean }, now: number): Progress {
    if (streaming || text !== this.text) this.#stirredAt = now;
    this.text = text;
    this.#sawStreaming ||= streaming;
    const quietMs = now - this.#stirredAt;
    if (text === "") return quietMs >= SILENCE_MS ? "silent" : "waiting";
    return quietMs >= (this.#sawStreaming ? STABLE_MS : STABLE_UNSIGNALLED_MS) ? "complete" : "streaming";
  }
}
