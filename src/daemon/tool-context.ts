import type { Deadline } from "../core/deadline.js";
import type { Visit } from "../page/visit.js";
import type { ToolContext } from "../tools/define.js";
import type { TabControl } from "../tools/tab-control.js";
import type { Call } from "./call.js";
import { memoryAccess } from "./memory.js";
import type { Parts } from "./parts.js";
import { ToolRules } from "./policy/tool-rules.js";
import { tabControl } from "./tabs/control.js";
import { AskOwner } from "./takeover/ask-owner.js";
import { teamAccess } from "./team/team.js";

/** All that a tool can reach: its own task's share of the daemon. */
export function toolContext(call: Call, parts: Parts, deadline: Deadline, visit: Visit | undefined): ToolContext {
  const { task, caller, tab, name } = call;
  const { calls } = parts;
  return {
    deadline,
    step: (tool, input) => calls.step(call, deadline, tool, input),
    get visit(): Visit {
      if (!visit) throw new Error(`${name} did not ask for a tab`);
      return visit;
    },
    askOwner(wish) {
      if (!tab || !visit) throw new Error(`${name} did not ask for a tab`);
      return new AskOwner(call, tab, deadline).run(visit, wish);
    },
    files: caller.files,
    get permits(): ToolRules {
      if (!tab) throw new Error(`${name} did not ask for a tab`);
      return new ToolRules(parts, tab, call);
    },
    get chats() {
      return parts.chats.accessFor(call, deadline, (life) => toolContext(call, parts, life, undefined));
    },
    get memory() {
      return memoryAccess(call, parts);
    },
    get team() {
      return teamAccess(call, parts);
    },
    selectTab: () => tab && task.current.select(caller.profile, tab.id),
    get tabs(): TabControl {
      return tabControl(call, parts, deadline);
    },
  };
}
