// Files for a page on another machine. Their bytes go to the engine's world, which the page cannot see, in parts.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import mime from "mime/lite";
import { Failure } from "../../core/errors.js";
import type { PageDocument } from "../../page/document.js";
import type { CarriedFiles } from "../../page/host.js";

const MAX_BYTES = 50_000_000;
const PART_BYTES = 512 * 1024;

const BEGIN = "function () { return { parts: [], transfer: new DataTransfer() } }";
const ADD_PART = `function (load, base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  load.parts.push(bytes);
}`;
const END_FILE =
  "function (load, name, facts) { load.transfer.items.add(new File(load.parts.splice(0), name, facts)) }";
const GIVE = `function ({ transfer }, input) {
  input.files = transfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}`;
const DROP = `function (load, zone, items) {
  const { transfer: dataTransfer } = load;
  for (const [type, text] of Object.entries(items)) dataTransfer.setData(type, text);
  const { x, y, width, height } = zone.getBoundingClientRect();
  const at = { clientX: x + width / 2, clientY: y + height / 2 };
  const inner = zone.getRootNode().elementFromPoint(at.clientX, at.clientY);
  const target = zone.contains(inner) ? inner : zone;
  const isTaken = (type) =>
    !target.dispatchEvent(new DragEvent(type, { dataTransfer, ...at, bubbles: true, cancelable: true, composed: true }));
  const isInput = target.matches("input[type=file]");
  isTaken("dragenter");
  const accepts = isTaken("dragover") || isInput;
  if (!isTaken(accepts ? "drop" : "dragleave") && isInput) (${GIVE})(load, target);
  return accepts;
}`;

function tooLarge(): Failure {
  return new Failure(
    "unsupported",
    `a remote browser takes at most ${MAX_BYTES / 1e6} MB of files in one call. Nothing was uploaded. Send fewer or smaller files, or use a profile on this machine.`,
  );
}

export async function carry(document: PageDocument, paths: readonly string[]): Promise<CarriedFiles> {
  const files = await Promise.all(paths.map(async (path) => ({ path, stats: await stat(path) })));
  if (files.reduce((sum, { stats }) => sum + stats.size, 0) > MAX_BYTES) throw tooLarge();
  const load = { objectId: (await document.run(BEGIN)).objectId ?? "" };
  let sent = 0;
  for (const { path, stats } of files) {
    for await (const part of createReadStream(path, { highWaterMark: PART_BYTES }) as AsyncIterable<Buffer>) {
      sent += part.length;
      if (sent > MAX_BYTES) throw tooLarge();
      await document.run(ADD_PART, [load, { value: part.toString("base64") }]);
    }
    const facts = { type: mime.getType(path) ?? "", lastModified: stats.mtimeMs };
    await document.run(END_FILE, [load, { value: basename(path) }, { value: facts }]);
  }
  return {
    async giveTo(backendNodeId) {
      const { session, context, objectGroup } = document;
      const where = { backendNodeId, executionContextId: context.id, objectGroup };
      const { objectId = "" } = (await document.whileHere(session.send("DOM.resolveNode", where))).object;
      await document.run(GIVE, [load, { objectId }]).finally(() => document.release());
    },
    async dropOn(handle, items) {
      const zone = { objectId: await document.elementObject(handle) };
      const { value } = await document.run(DROP, [load, zone, { value: items }]).finally(() => document.release());
      return value === true;
    },
  };
}
