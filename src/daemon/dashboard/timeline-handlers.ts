import type { Handlers } from "../../dashboard/viewer.js";
import type { Picture } from "../../dashboard/views.js";
import type { Parts } from "../parts.js";
import { pictureOfCard } from "./cards.js";

const MAX_STEPS = 2000;

function jpeg(data: Buffer | undefined): Picture | null {
  return data ? { data: data.toString("base64"), mimeType: "image/jpeg" } : null;
}

export function timelineHandlers(
  parts: Parts,
): Pick<Handlers, "card.picture" | "timeline.tasks" | "timeline.steps" | "timeline.picture"> {
  const { timeline, tasks } = parts;
  return {
    "card.picture": async ({ id }) => jpeg(await pictureOfCard(parts, id)),
    async "timeline.tasks"() {
      const stored = await (await timeline.archive()).tasks();
      const running = new Set(tasks.all().map(({ id }) => id));
      return stored.map((one) => ({ ...one, running: running.has(one.task) }));
    },
    "timeline.steps": async ({ task }) => (await timeline.archive()).steps(MAX_STEPS, task),
    "timeline.picture": async ({ task, step }) => jpeg(await (await timeline.archive()).picture(task, step)),
  };
}
