import { once } from "node:events";
import { connect } from "node:net";
import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { isLoopbackName } from "../../core/hosts.js";
import { describeTunnel } from "../../core/tunnel-state.js";
import { reachOptions } from "../sharing/options.js";
import { type Command, defineCommand } from "./define.js";

const NOT_A_PORT = "give the dev server's port, from 1 to 65535";
const port = z
  .string()
  .regex(/^\d+$/, NOT_A_PORT)
  .transform(Number)
  .pipe(z.number().min(1, NOT_A_PORT).max(65_535, NOT_A_PORT));

const isLocal = (url: string): boolean => isLoopbackName(new URL(url).hostname);

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "localhost");
  const connected = once(socket, "connect", { signal: AbortSignal.timeout(1000) });
  return connected.then(Boolean, () => false).finally(() => socket.destroy());
}

export const sharePortCommands: Command[] = [
  defineCommand({
    name: "share-port",
    owners: true,
    input: reachOptions.extend({ port: port.optional(), stop: z.boolean().default(false) }),
    preview: ({ port, stop }, { project }) =>
      stop || !port ? [] : [`The guests of ${project} will reach all that localhost:${port} serves.`],
    async run({ port, stop, ...options }, { parts: { sharedPorts, serving }, project }) {
      if (stop) {
        const stopped = await sharedPorts.stop(port);
        const none = port ? `port ${port} is not shared` : "no port is shared";
        return { json: { stopped }, lines: [stopped.length > 0 ? `stopped sharing port ${stopped.join(", ")}` : none] };
      }
      if (!port)
        throw new Failure("bad_input", "no port was named. Name your dev server's: tabwarden share-port 5173.");
      const { url, listen, tunnel } = (await sharedPorts.start(port, project, options)).status;
      const listening = await isListening(port);
      const lines = [
        `sharing port ${port} at ${url}`,
        ...(tunnel ? [describeTunnel(tunnel)] : []),
        `The admitted guests of ${project} open it from their page; the address alone lets nobody in.`,
        ...(listening ? [] : [`note: nothing listens on localhost:${port} yet. Start your dev server.`]),
        ...(isLocal(url) && serving.status && !isLocal(serving.status.url)
          ? ["note: guests on other machines cannot reach that address. Give this port a --tunnel or --url of its own."]
          : []),
      ];
      return { json: { url, port, project, listen, listening, tunnel }, lines };
    },
  }),
];
