// The one path of every call, from every door: parse → lease → decide → act and observe → redact → audit.
import { Deadline, ignore } from "../core/deadline.js";
import type { Visit } from "../page/visit.js";
import { originOf } from "../policy/urls.js";
import type { AuditLog } from "../store/audit.js";
import type { LiveConfig } from "../store/config.js";
import type { CallResult } from "../wire/messages.js";
import { type Call, type Envelope, envelopeOf, jobOf, joinKey, parseCall, refsOf } from "./call.js";
import { onTab } from "./on-tab.js";
import { checkProfile } from "./profile-names.js";
import type { Wait } from "./requests.js";
import { failure, isCrash, nextPage, outcomeOf, success } from "./results.js";
import { admit, type Tab } from "./tab.js";
import { noTab, type TabRegister } from "./tab-register.js";
import type { Caller, Tasks } from "./tasks.js";
import { toolContext } from "./tool-context.js";

export class CallPath {
  constructor(
    readonly tasks: Tasks,
    readonly tabs: TabRegister,
    readonly config: LiveConfig,
    readonly auditLog: AuditLog,
  ) {}

  /** `cancelled` is aborted if the client withdraws the call before it is answered. */
  async call(caller: Caller, name: string, raw: unknown, cancelled: Deadline): Promise<CallResult> {
    const envelope = envelopeOf(caller, this.tasks, name, raw);
    try {
      const wait = { budgetMs: this.config.get().wait_budget, cancelled };
      const call = parseCall(envelope, raw);
      const earlier = this.#resume(call, wait);
      if (earlier) return this.#audit(call, await earlier);

      const deadline = new Deadline(cancelled);
      const result = this.#run(call, deadline);
      // Closing is quick, and the call that ends a task leaves nowhere to collect it from.
      if (call.intent.need === "nothing") return await result;
      return await call.task.requests.answer(jobOf(call, deadline, result), wait);
    } catch (error) {
      return this.#audit(envelope, await failure(envelope, error));
    }
  }

  /** The answer to a call that only takes up an earlier one: its next page, or its pending result. */
  #resume(call: Call, wait: Wait): Promise<CallResult> | undefined {
    const { requests } = call.task;
    const { cursor, request } = call.intent;
    if (cursor) return nextPage(call, cursor);
    if (request) return request.cancel ? requests.cancel(request.id) : requests.collect(request.id, wait);
    const same = requests.joinable(joinKey(call, this.#tabMeant(call)));
    return same ? requests.collect(same, wait) : undefined;
  }

  async #run(call: Call, deadline: Deadline): Promise<CallResult> {
    // The call that ends a task must outlive it.
    const unlink =
      call.intent.need === "nothing" ? undefined : call.task.life.onAbort((reason) => deadline.abort(reason));
    try {
      return this.#audit(call, await this.#attempt(call, deadline));
    } catch (error) {
      return this.#audit(call, await failure(call, error));
    } finally {
      unlink?.();
      deadline.dispose();
    }
  }

  async #attempt(call: Call, deadline: Deadline, retries = 2): Promise<CallResult> {
    const takeTab = this.#lease(call);
    this.#decide(call);
    const tab = takeTab();
    call.tab = tab;
    const act = async (visit?: Visit): Promise<CallResult> => {
      call.begun = true;
      return success(call, await call.tool.run(call.input, toolContext(call, this, visit)));
    };
    if (!tab) return act();
    try {
      return await onTab(call, tab, deadline, (visit) => deadline.race(act(visit)));
    } catch (error) {
      // A tab whose page never opened is of no use to anyone.
      if (!tab.page && !tab.lane.busy) await this.tabs.close(call.task, tab.id).catch(ignore);
      // News of a crash can arrive just after a call that came for a new page, and has yet to do anything.
      const opensPage = call.intent.url !== undefined || call.intent.need === "new tab";
      if (opensPage && !call.begun && isCrash(error) && retries > 0) return this.#attempt(call, deadline, retries - 1);
      throw error;
    }
  }

  #tabMeant({ task, caller, input, intent }: Call): string | undefined {
    if (intent.need === "nothing" || intent.need === "new tab") return undefined;
    return this.tabs.identify(task, caller.profile, { tab: input.tab, index: intent.tabIndex, refs: refsOf(intent) });
  }

  /** Finds the call's tab. One that has to be opened is opened only by the returned function, once the call is allowed. */
  #lease(call: Call): () => Tab | undefined {
    const { task, caller, intent, effect } = call;
    const { need, targets = [], profile = caller.profile } = intent;
    if (need === "nothing") return () => undefined;
    const id = this.#tabMeant(call);
    if (id !== undefined) {
      if (intent.url) return () => this.tabs.reopen(task, id);
      const tab = this.tabs.held(task, id, refsOf(intent).length > 0);
      return () => tab;
    }
    if (need === "dialog" || targets.some(Boolean) || (need === "records" && effect === "manage")) throw noTab();
    checkProfile(profile, this.config.lastGood);
    return () => {
      const tab = this.tabs.open(task, profile);
      this.tabs.select(tab, caller.profile);
      return tab;
    };
  }

  #decide({ caller: { files }, intent: { url, reads = [], writes } }: Call): void {
    if (url !== undefined) admit(url, "Nothing was done. To see a local file, serve it over http.");
    for (const path of reads) files.readable(path);
    if (writes !== undefined) files.writable(writes);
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
