// When a streamed answer is complete.

/** A site may take its stop button away before it draws the last words. */
const STABLE_MS = 2000;
/** Where streaming was never seen, its sign may have changed, and a pause could pass for the end. */
const STABLE_UNSIGNALLED_MS = 4000;
/** The same, while the request that brings the answer is still open. */
const STABLE_OPEN_MS = 30_000;
/** A page may try a failed request again. */
const RETRY_MS = 5000;
const SILENCE_MS = 180_000;

export type Progress = "waiting" | "streaming" | "complete" | "silent" | "broken";

export interface Sight {
  text: string;
  streaming: boolean;
  /** How the requests stand that the prompt set off. */
  line?: "open" | "failed" | "cut" | undefined;
}

export class AnswerWatch {
  text = "";
  #sawStreaming = false;
  #stirredAt: number;

  constructor(now: number) {
    this.#stirredAt = now;
  }

  see({ text, streaming, line }: Sight, now: number): Progress {
    if (streaming || text !== this.text) this.#stirredAt = now;
    this.text = text;
    this.#sawStreaming ||= streaming;
    const quietMs = now - this.#stirredAt;
    if (line === "cut" || (line === "failed" && text === ""))
      return quietMs >= RETRY_MS ? "broken" : text ? "streaming" : "waiting";
    if (text === "") return quietMs >= SILENCE_MS ? "silent" : "waiting";
    const unsignalled = line === "open" ? STABLE_OPEN_MS : STABLE_UNSIGNALLED_MS;
    return quietMs >= (this.#sawStreaming ? STABLE_MS : unsignalled) ? "complete" : "streaming";
  }
}
