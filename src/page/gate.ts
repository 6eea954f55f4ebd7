// The gate that every click, and every key that can work a control, passes before it is sent.
import type { Activation, ControlFacts, Gesture } from "../core/activation.js";
import { Deadline } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { PageDocument } from "./document.js";
import type { Target } from "./locate.js";
import type { Page } from "./page.js";
import { acceptanceOf, askAbout } from "./permits.js";
import { around, changesBetween, type Exhibit, type Sight, sightOf } from "./sight.js";
import type { Visit } from "./visit.js";

export interface Attempt extends Activation {
  /** The addresses or origins of the control's document and of those around it, the innermost first. */
  places: string[];
}

/** What the owner's rules ask of an action. */
export interface Ruling {
  pays: boolean;
  /** Its class is one that the owner has to allow. */
  readonly isConfirmed: boolean;
  /** No grant covers it. */
  needsOwner(): boolean;
  /** Resolves at the owner's yes, and throws `denied` without one. */
  ask(action: string, details: readonly string[], until: Deadline, exhibit?: Exhibit): Promise<void>;
  /** Writes it down; call it just before the input. `amounts` are those that the owner said yes to. */
  proceed(amounts?: readonly string[]): void;
}

const MAX_QUESTIONS = 3;

function weigh(visit: Visit, document: PageDocument, gesture: Gesture, control: ControlFacts): Ruling | undefined {
  const { page } = visit;
  const outer = around(document).map(({ frame, context }) => (frame.parent ? context.origin : page.url));
  return (visit.guest ?? page.host).weigh({ gesture, control, places: [control.url, ...outer] });
}

/** One action's way through the gate. */
export class Gate {
  #approved: { ruling: Ruling; sight: Sight } | undefined;
  #questions = 0;

  constructor(
    readonly visit: Visit,
    readonly gesture: Gesture,
    /** What is done to the control, fit to follow "wants to". */
    readonly verb: string,
  ) {}

  /** Whether the input may be sent now. If not, the owner has said yes after a wait: look again, and come back. */
  async opens(target: Target | undefined): Promise<boolean> {
    const { visit, gesture } = this;
    const approved = this.#approved;
    if (!target?.control) {
      if (!approved) return true;
      const next = "Nothing was pressed. Put the focus back, and try again.";
      throw new Failure("not_actionable", `the focus was lost while the owner was being asked. ${next}`);
    }
    const { control, document } = target;
    if (control.frame && visit.page.frames.get(control.frame)?.document?.stalled) {
      const next = "Nothing was sent to it. Try again later.";
      throw new Failure("unresponsive", `the frame that would take this input does not answer. ${next}`);
    }
    const weighed = weigh(visit, document, gesture, control);
    // A control that has come to look harmless since the question is still not what the owner said yes to.
    const ruling = [weighed, approved?.ruling].find((one) => one?.needsOwner());
    if (!ruling) {
      weighed?.proceed();
      return true;
    }
    const sight = await sightOf(visit, target, control, ruling.pays);
    const changes = approved ? changesBetween(approved.sight, sight) : [];
    if (approved && changes.length === 0) {
      ruling.proceed(sight.amounts);
      return true;
    }
    if (++this.#questions > MAX_QUESTIONS) {
      throw new Failure(
        "denied",
        `the page changed ${changes.join(" and ")} again after the owner's yes, ${MAX_QUESTIONS} times over. It was not done. ` +
          "Try again when the page is at rest, or ask the owner to approve it for the task.",
      );
    }
    const what = `${control.role || "element"}${control.name ? ` ${quote(clip(control.name, 80))}` : ""}`;
    const why = changes.length > 0 ? [`asked again: since your yes, the page changed ${changes.join(" and ")}`] : [];
    await askAbout(visit, document, async (until) => {
      // The owner may want to look around in the page.
      if (gesture === "click")
        await Promise.all([document, ...around(document)].map((one) => visit.ask(one, "disarm")));
      const exhibit = { targets: [{ ...target, handle: control.handle }], fields: sight.fields };
      await ruling.ask(`${this.verb} ${what}`, [...why, ...sight.details], until, exhibit);
    });
    this.#approved = { ruling, sight };
    return false;
  }

  /** Whether the second press of a double click may be sent. The first may have put another control in its way. */
  opensAgain(first: Target, { document, control }: Target): boolean {
    const ruling = control && weigh(this.visit, document, this.gesture, control);
    // One yes is for one payment, and not for two.
    if (ruling?.needsOwner())
      return !ruling.isConfirmed && document === first.document && control?.handle === first.control?.handle;
    ruling?.proceed();
    return true;
  }
}

/** Whether a click on this would have to wait for the owner. */
export async function clickNeedsOwner(visit: Visit, { document, handle }: Target): Promise<boolean> {
  return weigh(visit, document, "click", await visit.ask(document, "factsOf", handle))?.needsOwner() ?? false;
}

/** Returns once an option of a `<select>` may be chosen. That takes no input event, but stands for a click. */
export async function passChoice(visit: Visit, target: Target): Promise<void> {
  if (!visit.page.host.showsSensitiveSite) return;
  const gate = new Gate(visit, "click", "choose an option of");
  const look = async (): Promise<Target> => ({
    ...target,
    control: await visit.ask(target.document, "factsOf", target.handle),
  });
  while (!(await gate.opens(await look())));
}

/** Returns once the open dialog may be accepted. The question is withdrawn if the dialog is answered meanwhile. */
export async function passDialog(
  visit: Visit,
  dialog: NonNullable<Page["dialog"]>,
  promptText?: string,
): Promise<void> {
  const { page } = visit;
  const until = new Deadline(visit.deadline);
  const next = "Nothing was accepted. Take a browser_snapshot to see how things stand.";
  const stopWatching = page.session.on("Page.javascriptDialogClosed", () =>
    until.abort(new Failure("not_found", `the dialog closed while the owner was being asked. ${next}`)),
  );
  try {
    await page.host.permitAcceptance(dialog, acceptanceOf(page, dialog, promptText), until);
    until.throwIfAborted();
  } finally {
    stopWatching();
    until.dispose();
  }
}
