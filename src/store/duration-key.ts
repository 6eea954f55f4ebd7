import * as z from "zod";
import { parseDuration } from "../core/duration.js";

/** A key of config.yaml that holds a duration, read as milliseconds. */
export function duration(fallback: string): z.ZodPrefault<z.ZodType<number>> {
  return z
    .unknown()
    .transform((value, context) => {
      const ms = parseDuration(String(value));
      if (ms !== undefined) return ms;
      const [, amount = "45", unit = "s"] = /^(\d+(?:\.\d+)?)\s*(ms|[smhd])?/i.exec(String(value)) ?? [];
      context.addIssue(
        `must be a duration of at most 24d, with a unit (ms, s, m, h or d); did you mean ${amount}${unit.toLowerCase()}?`,
      );
      return z.NEVER;
    })
    .prefault(fallback);
}
