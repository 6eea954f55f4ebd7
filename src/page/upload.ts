import { ProtocolError } from "../cdp/connection.js";
import { Failure } from "../core/errors.js";
import type { Action } from "./action.js";
import { ifGone, type PageDocument } from "./document.js";
import type { CarriedFiles } from "./host.js";
import { formatEntry } from "./lines.js";
import { attempt, type Target, toTarget } from "./locate.js";
import type { FileChooser } from "./page.js";
import { click } from "./pointer.js";
import type { Visit } from "./visit.js";

type Receiver = FileChooser & { mention: string; shown?: Target };

async function receiverOf(visit: Visit, input: Target, multiple: boolean): Promise<Receiver> {
  const { document, handle } = input;
  const objectId = await visit.step(() => document.elementObject(handle));
  const { node } = await visit.step(() => document.session.send("DOM.describeNode", { objectId }));
  document.release();
  return { document, backendNodeId: node.backendNodeId, multiple, mention: input.mention, shown: input };
}

/** The page's one file input, for a call that names none. */
async function onlyInput(visit: Visit): Promise<Receiver> {
  const searches = visit.page.seen.documents.map(async (document) =>
    ((await visit.ask(document, "fileInputs", null).catch(ifGone)) ?? []).map((held) => ({ document, held })),
  );
  const inputs = (await Promise.all(searches)).flat();
  const [only] = inputs;
  if (!only)
    throw new Failure(
      "not_found",
      "no file chooser is open, and the page has no file input. Nothing was uploaded. Pass the upload button as the target.",
    );
  if (inputs.length === 1) return receiverOf(visit, toTarget(visit, only.document, only.held), only.held.multiple);
  const lines = inputs.map(({ document, held }) => formatEntry(visit.page, document, held.line));
  throw new Failure(
    "ambiguous",
    "the page has several file inputs. Nothing was uploaded. Pass one of these refs as the target:",
    lines,
  );
}

async function findReceiver(action: Action, target: Target | undefined): Promise<Receiver> {
  const { visit } = action;
  const { page } = visit;
  if (!target) return page.fileChooser ? { ...page.fileChooser, mention: "the file chooser" } : onlyInput(visit);
  const [input] = await attempt(visit, `${target.mention} cannot take files`, () =>
    visit.ask(target.document, "fileInputs", target.handle),
  );
  if (input) return receiverOf(visit, { ...target, handle: input.handle }, input.multiple);
  page.fileChooser = undefined;
  await click(action, target);
  await action.settle();
  const opened = page.fileChooser as FileChooser | undefined;
  if (opened) return { ...opened, mention: "its file chooser" };
  throw new Failure(
    "not_actionable",
    `${target.mention} opened no file chooser. Nothing was uploaded. For a drop zone, use browser_drop.`,
  );
}

/** An extension needs a switch of its own to name files. */
export function ifBarred(error: unknown): never {
  if (!(error instanceof ProtocolError && error.message.endsWith(": Not allowed"))) throw error;
  throw new Failure(
    "unsupported",
    'the browser lets the extension hand no file to a page. Nothing was uploaded. The owner can turn on "Allow access to file URLs" in its details at chrome://extensions.',
  );
}

/** Nothing, where the browser can read the files itself. */
export async function carry(visit: Visit, document: PageDocument, paths: string[]): Promise<CarriedFiles | undefined> {
  const { setUp, host } = visit.page;
  const carrying = paths.length > 0 ? setUp.carry?.(document, paths) : undefined;
  if (!carrying) return undefined;
  visit.deadline.describeWait(() => "the files to reach the remote browser");
  const carried = await visit.deadline.race(carrying);
  host.beforeInput();
  return carried;
}

export interface Offer {
  count: number;
  /** The files' names, escaped. */
  what: string;
  /** Their paths, once they may be given to that document. */
  release(document: PageDocument, mention: string, shown: Target | undefined): Promise<string[]>;
}

/** Gives files to a file input, or to the chooser that is open. With no files, it cancels the chooser. */
export async function upload(
  action: Action,
  target: Target | undefined,
  { count, what, release }: Offer,
): Promise<void> {
  const { visit } = action;
  if (count === 0 && !target && visit.page.fileChooser) {
    visit.page.fileChooser = undefined;
    return action.begin("cancelled the file chooser");
  }
  if (count === 0)
    throw new Failure("bad_input", "paths is empty, and no file chooser is open to cancel. Pass the files to upload.");
  const { document, backendNodeId, multiple, mention, shown } = await findReceiver(action, target);
  if (count > 1 && !multiple)
    throw new Failure("bad_input", `${mention} takes one file, not ${count}. Nothing was uploaded.`);
  const files = await release(document, mention, target ?? shown);
  const carried = await carry(visit, document, files);
  visit.page.fileChooser = undefined;
  action.begin(`gave ${what} to ${mention}`, target);
  action.counts.always = true;
  await visit.step(
    () =>
      carried?.giveTo(backendNodeId) ??
      document.session.send("DOM.setFileInputFiles", { backendNodeId, files }).catch(ifBarred),
  );
}
