import * as z from "zod";

/** How a listener is opened, as `serve` and `share-port` are told. Paths are absolute. */
export const reachOptions = z.object({
  listen: z.string().max(300).default("127.0.0.1:0"),
  tlsCert: z.string().optional(),
  tlsKey: z.string().optional(),
  url: z.string().max(2000).optional(),
  tunnel: z.string().max(300).optional(),
  sshConfig: z.string().optional(),
  sshListen: z.string().max(300).optional(),
  shell: z.object({ PATH: z.string().optional(), SSH_AUTH_SOCK: z.string().optional() }).default({}),
});

export type ReachOptions = z.output<typeof reachOptions>;
