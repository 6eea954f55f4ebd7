// The one path of every call, from every door: parse → lease → decide → act and observe → redact → audit.
import { Deadline, LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip } from "../core/text.js";
import { parseRef } from "../page/locate.js";
import type { Visit } from "../page/visit.js";
import { originOf } from "../policy/urls.js";
import type { AuditLog } from "../store/audit.js";
import type { LiveConfig } from "../store/config.js";
import type { ToolContext } from "../tools/define.js";
import type { CallResult } from "../wire/messages.js";
import { type Call, type Envelope, joinKey, parseCall, textField } from "./call.js";
import { onTab } from "./on-tab.js";
import { checkProfile } from "./profile-names.js";
import { failure, outcomeOf, success } from "./results.js";
import { admit, type Tab } from "./tab.js";
import type { TabRegister } from "./tab-register.js";
import type { Caller, Tasks } from "./tasks.js";

const CURSOR_MS = 9000;

export class CallPath {
  constructor(
    readonly tasks: Tasks,
    readonly tabs: TabRegister,
    readonly config: LiveConfig,
    readonly auditLog: AuditLog,
  ) {}

  /** `cancelled` is aborted if the client withdraws the call before it is answered. */
  async call(caller: Caller, name: string, raw: unknown, cancelled: Deadline): Promise<CallResult> {
    const subagent = textField(raw, "agent", 64);
    const task = this.tasks.of(caller, subagent);
    const envelope: Envelope = {
      caller,
      task,
      subagent,
      name: clip(name, 60),
      element: textField(raw, "element", 200),
      since: [],
    };
    try {
      const budget = this.config.get().wait_budget;
      const call = parseCall(envelope, raw);
      const earlier = await this.#resume(call, budget);
      if (earlier) return this.#audit(call, earlier);

      const deadline = new Deadline(cancelled);
      const navigatesIn = (): string | undefined =>
        call.effect === "navigate" || call.tab?.page?.navigation.destination ? call.tab?.id : undefined;
      const answer = await task.requests.answer(
        { deadline, result: this.#run(call, deadline), key: joinKey(call), navigatesIn },
        budget,
      );
      return answer.status === "pending" ? { ...answer, text: task.redactor.apply(answer.text) } : answer;
    } catch (error) {
      return this.#audit(envelope, await failure(envelope, error));
    }
  }

  /** The answer to a call that only takes up an earlier one: its next page, or its pending result. */
  async #resume(call: Call, budget: number): Promise<CallResult | undefined> {
    const { pager, requests, redactor } = call.task;
    const { cursor, request } = call.intent;
    if (cursor) {
      const text = await within(pager.next(cursor), CURSOR_MS);
      if (text === LATE)
        throw new Failure(
          "unresponsive",
          "the page did not give its next lines; a dialog may be open. Take a browser_snapshot.",
        );
      return { status: "ok", text };
    }
    const key = joinKey(call);
    const id = request?.id ?? (key && requests.joinable(key));
    const result = id ? await requests.collect(id, request?.cancel ?? false, budget) : undefined;
    return result?.status === "pending" ? { ...result, text: redactor.apply(result.text) } : result;
  }

  async #run(call: Call, deadline: Deadline): Promise<CallResult> {
    // The call that ends a task must outlive it.
    const unlink =
      call.intent.need === "nothing" ? undefined : call.task.life.onAbort((reason) => deadline.abort(reason));
    try {
      const openTab = this.#lease(call);
      this.#decide(call);
      call.tab = openTab();
      const act = async (visit?: Visit): Promise<CallResult> =>
        success(call, await call.tool.run(call.input, this.#context(call, deadline, visit)));
      return this.#audit(
        call,
        await (call.tab ? onTab(call, call.tab, deadline, (visit) => deadline.race(act(visit))) : act()),
      );
    } catch (error) {
      if (call.tab && !call.tab.page && !call.tab.lane.busy)
        await this.tabs.close(call.task, call.tab.id).catch(() => undefined);
      return this.#audit(call, await failure(call, error));
    } finally {
      unlink?.();
      deadline.dispose();
    }
  }

  /** Finds the call's tab. One that has to be opened is opened only by the returned function, once the call is allowed. */
  #lease({ task, caller, input, intent }: Call): () => Tab | undefined {
    const { need, targets = [], tabIndex: index, profile = caller.profile } = intent;
    if (need === "nothing") return () => undefined;
    const refs = targets.flatMap((target) => parseRef(target ?? "") ?? []);
    const id =
      need === "new tab" ? undefined : this.tabs.identify(task, caller.profile, { tab: input.tab, index, refs });
    if (id !== undefined) {
      if (intent.url) return () => this.tabs.reopen(task, id, caller.profile) ?? this.tabs.held(task, id);
      const tab = this.tabs.held(task, id, refs.length > 0);
      return () => tab;
    }
    if (need === "dialog" || targets.some(Boolean))
      throw new Failure("not_found", "you have no tab. Nothing was done. Open a page with browser_navigate.");
    checkProfile(profile, this.config.lastGood);
    return () => {
      const tab = this.tabs.open(task, profile);
      this.tabs.select(tab, caller.profile);
      return tab;
    };
  }

  #decide({ caller: { files }, intent: { url, reads = [], writes } }: Call): void {
    if (url !== undefined) admit(url, "To see a local file, serve it over http.");
    for (const path of reads) files.readable(path);
    if (writes !== undefined) files.writable(writes);
  }

  #context({ task, caller, tab, name }: Call, deadline: Deadline, visit: Visit | undefined): ToolContext {
    const { tabs, tasks } = this;
    return {
      get visit(): Visit {
        if (!visit) throw new Error(`${name} did not ask for a tab`);
        return visit;
      },
      deadline,
      files: caller.files,
      selectTab: () => tab && tabs.select(tab, caller.profile),
      tabs: {
        list: () => tabs.list(task, caller.profile),
        close: (id) => tabs.close(task, id),
        endTask: () => tasks.end(task),
        identify(named, index) {
          const id = tabs.identify(task, caller.profile, { tab: named, index });
          if (id === undefined) throw new Failure("not_found", "you have no tab. Nothing was done.");
          return id;
        },
      },
    };
  }

  #audit({ task, name, tab, url, element }: Envelope, result: CallResult): CallResult {
    this.auditLog.append({
      agent: task.agent,
      task: task.id,
      tool: name,
      tab: tab?.id,
      origin: originOf(url ?? tab?.url ?? ""),
      element: element && task.redactor.apply(element),
      outcome: outcomeOf(result),
    });
    return result;
  }
}
