// Replacing `{{secret:NAME}}` and its like in a value, once it is known which frame will get it.
import type { Protocol } from "../cdp/connection.js";
import { hasPlaceholder } from "../core/placeholders.js";
import type { PageDocument } from "./document.js";
import type { Visit } from "./visit.js";

/** If the value has a secret, what the visit types from now on goes only into this document. */
export async function expandFor<Value extends string | readonly string[]>(
  visit: Visit,
  document: PageDocument,
  value: Value,
): Promise<Value> {
  const texts: string[] = typeof value === "string" ? [value] : [...value];
  visit.secretFor = undefined;
  if (texts.some(hasPlaceholder)) {
    // A frame's address may be about:srcdoc, or that of a site which a sandbox keeps it apart from.
    const place = await visit.ask(document, "place");
    for (const [index, text] of texts.entries()) {
      const { expanded, hasSecret } = await visit.step(() => visit.page.host.expand(text, place));
      texts[index] = expanded;
      if (hasSecret) visit.secretFor = document;
    }
  }
  for (const text of texts) visit.page.host.sites.checkTyped(text, document.frame.url);
  return (typeof value === "string" ? texts[0] : texts) as Value;
}

export interface Place {
  origin: string;
  url: string;
}

/** A page with a dialog open cannot be asked anything, so this goes by what the browser has said of the frame. */
export async function expandForDialog(
  visit: Visit,
  { frameId, url }: Protocol.Page.JavascriptDialogOpeningEvent,
  text: string,
): Promise<string> {
  const origin = visit.page.frames.get(frameId)?.mainWorld?.origin ?? "null";
  const { expanded } = await visit.step(() => visit.page.host.expand(text, { origin, url }));
  visit.page.host.sites.checkTyped(expanded, url);
  return expanded;
}
