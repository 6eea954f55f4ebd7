import * as z from "zod";
import { CODE_MS } from "../../dashboard/access.js";
import { type Command, defineCommand } from "./define.js";

export const dashboardCommands: Command[] = [
  defineCommand({
    name: "dashboard",
    owners: true,
    input: z.object({}),
    async run(_, { parts }) {
      const url = await parts.dashboard.address("owner");
      return { json: { url, expiresAt: new Date(Date.now() + CODE_MS).toISOString() }, lines: [url] };
    },
  }),
];
