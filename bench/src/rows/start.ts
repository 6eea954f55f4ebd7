import { timeNavigation } from "./navigate.js";
import type { Row } from "./row.js";

export const start: Row = {
  id: "start",
  measures: [{ label: "Start to first page", target: 1 }],
  fresh: true,
  warmUps: 0,
  runs: 5,
  trial: async (instance, site) => [await timeNavigation(instance, site, () => instance.start())],
};
