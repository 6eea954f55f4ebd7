// The one path of every call, from every door: parse → lease → decide → ask the owner → act, observe → redact → audit.
import { Deadline, within } from "../core/deadline.js";
import type { Visit } from "../page/visit.js";
import { toolNamed } from "../tools/catalog.js";
import type { StepResult, Tool, ToolReport } from "../tools/define.js";
import type { CallResult } from "../wire/messages.js";
import { auditCall } from "./audit.js";
import { candidateToRead, readPassively } from "./borrow/passive.js";
import { type Call, type Envelope, envelopeOf, jobOf, joinKey, parseCall, parseStep, resumedCall } from "./call.js";
import { onTab } from "./on-tab.js";
import type { Parts } from "./parts.js";
import { decide } from "./policy/decide.js";
import { confine } from "./remote/confine.js";
import type { Wait } from "./requests.js";
import { failure, isCrash, nextPage, outcomeOf, success, toFailure, withMail, withNote } from "./results.js";
import { lease, leave, tabMeant } from "./tabs/lease.js";
import { reloadCrashed } from "./tabs/recovery.js";
import { endTurns } from "./tabs/turns.js";
import type { Caller } from "./tasks.js";
import { toolContext } from "./tool-context.js";

const HAND_BACK_MS = 2000;

/** Takes a tool's report while the call still has its tab's turn. */
type Finish<T> = (report: ToolReport) => T | Promise<T>;

export class CallPath {
  constructor(readonly parts: Parts) {}

  /** `cancelled` is aborted if the client withdraws the call before it is answered. */
  async call(caller: Caller, name: string, raw: unknown, cancelled: Deadline): Promise<CallResult> {
    const envelope = envelopeOf(caller, this.parts, name, raw);
    const result = await this.#answer(envelope, raw, cancelled);
    envelope.deferred = true;
    return envelope.mailed || cancelled.aborted ? result : withMail(result, envelope.task, this.parts.mail);
  }

  async #answer(envelope: Envelope, raw: unknown, cancelled: Deadline): Promise<CallResult> {
    try {
      const wait = { budgetMs: this.parts.config.get().wait_budget, cancelled };
      const call = this.#orSaved(parseCall(envelope, raw));
      this.parts.projects.noteCall(call);
      const earlier = this.#resume(call, wait);
      if (earlier) return this.#audited(call, await earlier);

      const deadline = new Deadline(cancelled);
      const result = this.#run(call, deadline);
      // Closing is quick, and the call that ends a task leaves nowhere to collect it from.
      if (call.intent.need === "nothing") return await result;
      return await call.task.requests.answer(jobOf(call, deadline, result), wait, call.resumes?.id);
    } catch (error) {
      return this.#failed(envelope, error);
    }
  }

  /** One step of a call that has several. It is leased, decided and audited as any call is. */
  async step(parent: Call, outer: Deadline, tool: Tool | Tool["name"], input: object): Promise<StepResult> {
    outer.throwIfAborted();
    const call = parseStep(parent, typeof tool === "string" ? toolNamed(tool) : tool, input);
    const deadline = new Deadline(outer);
    try {
      const report = await this.#unlessPaused(call, deadline, (given) => given);
      auditCall(this.parts, call, "ok");
      this.parts.timeline.note(call, report);
      return { report, tab: call.tab?.id, heading: call.tab?.heading, since: call.since };
    } catch (error) {
      const failed = toFailure(error);
      this.parts.troubles.refused(call, failed);
      auditCall(this.parts, call, failed.code);
      this.parts.timeline.note(call, failed);
      throw failed;
    } finally {
      deadline.dispose();
    }
  }

  /** A wait for a request that was queued before a restart becomes that request again. */
  #orSaved(call: Call): Call {
    const { id = "", cancel } = call.intent.request ?? {};
    if (!id || cancel || call.task.requests.has(id)) return call;
    // Refused before it is taken up, it stays saved.
    this.parts.pause.check(call.task);
    const saved = this.parts.savedTabs.take(call.task, id);
    return saved ? resumedCall(call, saved) : call;
  }

  /** The answer to a call that only takes up an earlier one: its next page, or its pending result. */
  #resume(call: Call, wait: Wait): Promise<CallResult> | undefined {
    const { requests } = call.task;
    const { cursor, request } = call.intent;
    if (cursor) return nextPage(call, cursor);
    if (request?.cancel && this.parts.savedTabs.take(call.task, request.id))
      return Promise.resolve({ status: "ok", text: `withdrew ${request.id}` });
    if (request) return request.cancel ? requests.cancel(request.id) : requests.collect(request.id, wait);
    const same = requests.joinable(joinKey(call, tabMeant(call, this.parts)));
    if (!same) return undefined;
    if (!requests.isPassedOver(same)) return requests.collect(same, wait);
    const note = `note: this is the result of ${same}, your earlier call that asked the same. Nothing was done now; send it once more to do it again.`;
    return requests.collect(same, wait).then((result) => withNote(result, call.task, note));
  }

  async #run(call: Call, deadline: Deadline): Promise<CallResult> {
    // The call that ends a task must outlive it.
    const unlink =
      call.intent.need === "nothing" ? undefined : call.task.life.onAbort((reason) => deadline.abort(reason));
    try {
      const finish = async (report: ToolReport) => ({ report, result: await success(call, report) });
      const { report, result } = await this.#unlessPaused(call, deadline, finish);
      this.parts.timeline.note(call, report);
      return this.#audited(call, result);
    } catch (error) {
      this.parts.troubles.refused(call, error);
      const result = await this.#failed(call, error);
      // Or the agent's next call would find its tab still taken over.
      if (call.handedBack) await within(call.handedBack, HAND_BACK_MS);
      return result;
    } finally {
      endTurns(call);
      unlink?.();
      deadline.dispose();
    }
  }

  #unlessPaused<T>(call: Call, deadline: Deadline, finish: Finish<T>): Promise<T> {
    return this.parts.pause.guard(call, deadline, () => this.#attempt(call, deadline, finish));
  }

  async #attempt<T>(call: Call, deadline: Deadline, finish: Finish<T>, retries = 2): Promise<T> {
    const { parts } = this;
    let report: ToolReport | undefined;
    const run = (visit?: Visit): Promise<ToolReport> => {
      call.begun = true;
      return call.tool.run(call.input, toolContext(call, parts, deadline, visit));
    };
    const act = async (visit?: Visit): Promise<T> => {
      report = await (candidate ? readPassively(call, parts, candidate, deadline, run) : run(visit));
      return finish(report);
    };
    confine(call, parts);
    const candidate = candidateToRead(call, parts);
    try {
      const takeTab = candidate ? () => undefined : lease(call, parts);
      // The owner may take minutes, and the tab be another's by then.
      const unlink = call.tab?.use.onAbort((reason) => deadline.abort(reason));
      await decide(call, parts, deadline).finally(unlink);
      deadline.throwIfAborted();
      parts.troubles.refuseRepeat(call);
      const tab = await takeTab(deadline);
      const result = await (tab ? onTab(call, tab, deadline, (visit) => deadline.race(act(visit))) : act());
      leave(call, parts, report);
      return result;
    } catch (error) {
      leave(call, parts, undefined, error);
      // News of a crash can arrive just after a call that came for a new page, and has yet to do anything.
      const opensPage = call.intent.url !== undefined || call.intent.need === "new tab";
      if (opensPage && !call.begun && isCrash(error) && retries > 0)
        return this.#attempt(call, deadline, finish, retries - 1);
      throw (isCrash(error) && (await reloadCrashed(call, parts, deadline))) || error;
    }
  }

  async #failed(call: Envelope, error: unknown): Promise<CallResult> {
    const failed = toFailure(error);
    this.parts.timeline.note(call, failed);
    return this.#audited(call, await failure(call, failed));
  }

  #audited(call: Envelope, result: CallResult): CallResult {
    auditCall(this.parts, call, outcomeOf(result));
    return result;
  }
}
