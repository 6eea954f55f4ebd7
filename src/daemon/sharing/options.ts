import * as z from "zod";

/** How a listener is opened, as `serve` is told. Paths are absolute. */
export const reachOptions = z.object({
  listen: z.string().max(300).default("127.0.0.1:0"),
  tlsCert: z.string().optional(),
  tlsKey: z.string().optional(),
  url: z.string().max(2000).optional(),
});

export type ReachOptions = z.output<typeof reachOptions>;
