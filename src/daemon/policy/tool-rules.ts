// The `tools` rules: uploads, drags, accepting dialogs and scripts.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Permits, Use } from "../../page/permits.js";
import type { Rules } from "../../policy/rules.js";
import type { PublicTool } from "../../policy/settings.js";
import { originOf } from "../../policy/urls.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import type { Question } from "./consent.js";

function aboutPublicTool({ operator, purpose }: PublicTool): string {
  const facts = [operator && `run by ${quote(clip(operator, 100))}`, purpose && `for ${quote(clip(purpose, 200))}`];
  return `${["this site is a public tool", ...facts.filter(Boolean)].join(", ")}; your yes says that the files are public`;
}

/** Dropping a file is an upload as well. */
function toolsOf({ tool, exposes }: Use): Use["tool"][] {
  return tool === "drag" && exposes === "files" ? ["upload", "drag"] : [tool];
}

/** What the owner has to be asked, if anything. */
function questionOf(rules: Rules, use: Use): Question | undefined {
  const { place, action, details = [], exposes } = use;
  const tool = toolsOf(use).find((one) => rules.tools[one] === "ask");
  const origin = originOf(place);
  const asked = { kind: tool ?? use.tool, subject: origin ?? place, origin, action, details };
  const publicTool = exposes === "files" && rules.publicTool(place);
  if (publicTool) {
    const rule = 'Taking the site out of "public_tools" in policy.yaml';
    const told = { action: `${action}, as public files,`, details: [aboutPublicTool(publicTool), ...details] };
    return { ...asked, ...told, scopes: ["once"], rule };
  }
  if (rules.isDevHost(place)) return undefined;
  if (exposes === "storage")
    return { ...asked, scopes: ["once"], rule: 'Listing the site under "dev_hosts" in policy.yaml' };
  if (!tool) return undefined;
  // A page without an origin is nothing that a grant could name.
  return { ...asked, scopes: origin ? ["once", "task"] : ["once"], rule: `"tools: { ${tool}: allow }" in policy.yaml` };
}

export class ToolRules implements Permits {
  constructor(
    readonly parts: Parts,
    readonly tab: Tab,
    readonly call: Call | undefined,
    /** Whose grants count, if not those of the tab's holder. */
    readonly task?: Task,
  ) {}

  get #rules(): Rules {
    return this.parts.policies.of(this.tab.task.project, this.tab.profile);
  }

  runsScriptsFreely(place: string): boolean {
    const rules = this.#rules;
    const freely = rules.tools.script !== "deny" && rules.isDevHost(place);
    if (freely) this.call?.authorities.add("dev_hosts");
    return freely;
  }

  async obtain(use: Use, until: Deadline): Promise<void> {
    const { tab, call } = this;
    const rules = this.unlessDenied(use);
    const question = questionOf(rules, use);
    if (!question)
      return void call?.authorities.add(rules.isDevHost(use.place) ? "dev_hosts" : `tools.${use.tool}: allow`);
    const exhibit = use.targets && { targets: use.targets };
    await this.parts.consent.obtain({ task: this.task ?? tab.task, deadline: until, call, tab, exhibit }, question);
    // The rules may have been edited during the wait.
    this.unlessDenied(use);
  }

  unlessDenied(use: Use): Rules {
    const { tool, action, place } = use;
    const rules = this.#rules;
    const denied = toolsOf(use).find((one) => rules.tools[one] === "deny");
    const rule = denied ? `tools.${denied}: deny` : rules.denial(place);
    if (!rule) return rules;
    const next =
      tool === "script" ? "A function that only reads the DOM needs no permission." : "Do not try it another way.";
    throw new Failure("policy", `the owner's policy (${rule}) does not let you ${action}. It was not done. ${next}`);
  }
}
