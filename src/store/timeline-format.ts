// A line of the timeline: a step, or where a step's picture lies.
import * as z from "zod";

const FORMAT = 1;

const step = z.object({
  id: z.string(),
  time: z.string(),
  task: z.string(),
  agent: z.string(),
  project: z.string(),
  title: z.string().nullable(),
  tool: z.string(),
  tab: z.string().nullable(),
  url: z.string().nullable(),
  summary: z.string(),
  outcome: z.string(),
  evidence: z.array(z.string()),
});

const picture = z.object({ task: z.string(), pictureOf: z.string(), at: z.int().min(0), bytes: z.int().min(1) });

export type StepEntry = z.infer<typeof step>;
export type PictureEntry = z.infer<typeof picture>;
export type Entry = StepEntry | PictureEntry;

export function lineOf(entry: Entry): string {
  return `${JSON.stringify({ version: FORMAT, ...entry })}\n`;
}

/** A torn line, and one of another format, is passed over. */
export function entriesIn(text: string): Entry[] {
  return text.split("\n").flatMap((line): Entry | [] => {
    try {
      const stored = JSON.parse(line);
      return stored.version === FORMAT ? ("pictureOf" in stored ? picture : step).parse(stored) : [];
    } catch {
      return [];
    }
  });
}
