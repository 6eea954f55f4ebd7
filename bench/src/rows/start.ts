import { Instance } from "../instance.js";
import { timeNavigation } from "./navigate.js";
import type { Row } from "./row.js";

export const start: Row = {
  id: "start",
  measures: [{ label: "Start to first page", target: 1 }],
  warmUps: 1,
  runs: 5,
  async trial({ tool, chromium }, site) {
    const cold = new Instance(tool, chromium);
    try {
      return [await timeNavigation(cold, site, () => cold.start())];
    } finally {
      await cold.stop();
    }
  },
};
