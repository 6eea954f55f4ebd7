const MAX_RUNS = 20_000;

/** Which tab each ref was given in. Refs only grow and come in runs, so a run is all that is kept. */
export class RefIndex {
  #runs: { from: number; to: number; tab: string }[] = [];

  add(ref: number, tab: string): void {
    const last = this.#runs.at(-1);
    if (last?.tab === tab && last.to === ref - 1) last.to = ref;
    else this.#runs.push({ from: ref, to: ref, tab });
    if (this.#runs.length > 2 * MAX_RUNS) this.#runs = this.#runs.slice(-MAX_RUNS);
  }

  tabOf(ref: number): string | undefined {
    return this.#runs.findLast(({ from, to }) => from <= ref && ref <= to)?.tab;
  }
}
