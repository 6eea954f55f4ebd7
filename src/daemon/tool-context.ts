import type { Visit } from "../page/visit.js";
import type { ToolContext } from "../tools/define.js";
import type { Call } from "./call.js";
import { noTab, type TabRegister } from "./tab-register.js";
import type { Tasks } from "./tasks.js";

/** All that a tool can reach: its own task's share of the daemon. */
export function toolContext(
  { task, caller, tab, name }: Call,
  { tabs, tasks }: { tabs: TabRegister; tasks: Tasks },
  visit: Visit | undefined,
): ToolContext {
  return {
    get visit(): Visit {
      if (!visit) throw new Error(`${name} did not ask for a tab`);
      return visit;
    },
    files: caller.files,
    selectTab: () => tab && tabs.select(tab, caller.profile),
    tabs: {
      list: () => tabs.list(task, caller.profile),
      close: (id) => tabs.close(task, id),
      endTask: () => tasks.end(task),
      identify(named, index) {
        const id = tabs.identify(task, caller.profile, { tab: named, index });
        if (id === undefined) throw noTab();
        return id;
      },
    },
  };
}
