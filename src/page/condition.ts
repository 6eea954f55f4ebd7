// What closing or reusing a tab would interrupt, as the page itself shows it.

import { ignore, LATE, within } from "../core/deadline.js";
import type { PageDocument, Returned } from "./document.js";
import type { Page } from "./page.js";
import { SHORT_PAGE, type SignInState, signInState, signInStep, speaksOfSignIn } from "./sign-in.js";
import { interstitial } from "./walls.js";

export interface Condition {
  unsaved: boolean;
  signingIn: boolean;
  downloading: boolean;
  /** It shows a CAPTCHA that has not been answered. */
  challenged: boolean;
  signIn: SignInState;
}

type Reading = Returned<"condition">;

const PATIENCE_MS = 1800;
const MAX_DOCUMENTS = 60;

const lastReadings = new WeakMap<PageDocument, Reading>();
/** Those that have let a question go unanswered for too long, and are asked nothing more until they answer it. */
const silent = new WeakSet<PageDocument>();

async function read(page: Page, document: PageDocument): Promise<{ reading: Reading | undefined; fresh: boolean }> {
  if (!page.dialog && !page.navigation.destination && !silent.has(document)) {
    const asked = document.ask("condition", page.network.writes()).then((reading) => {
      lastReadings.set(document, reading);
      return reading;
    }, ignore);
    const reading = await within(asked, PATIENCE_MS);
    if (reading !== LATE) return { reading, fresh: true };
    silent.add(document);
    void asked.then(() => silent.delete(document));
  }
  return { reading: lastReadings.get(document), fresh: false };
}

/** Needs no turn on the tab, never throws, and answers within two seconds. */
export async function conditionOf(page: Page): Promise<Condition> {
  const documents = page.life.aborted ? [] : page.frames.documents().slice(0, MAX_DOCUMENTS);
  const answers = await Promise.all(documents.map(async (document) => ({ document, ...(await read(page, document)) })));
  const touched = page.inputAtCommit === page.navigation.commits;
  const main = answers.find(({ document }) => !document.frame.parent);
  const outline = main?.reading?.outline ?? main?.document.outline;
  // A form in a frame is what the page is for only if the page has little else.
  const framed = outline && (outline.length < SHORT_PAGE / 3 || speaksOfSignIn(outline, page.url));
  const steps = answers.map(({ reading }) => reading?.shown && signInStep(reading.outline, reading.url));
  const step = (outline && signInStep(outline, page.url)) || (framed && steps.find(Boolean)) || undefined;
  const signs = Object.assign({}, ...answers.map(({ reading }) => (reading?.own ? reading.account : {})));
  return {
    unsaved: answers.some(({ reading, fresh }) => reading?.unsaved || (!fresh && touched)),
    signingIn: step !== undefined,
    downloading: page.downloads.some(({ state }) => state === "running"),
    challenged:
      answers.some(({ reading }) => reading?.outline.challenge?.answered === false) ||
      Boolean(outline && !outline.challenge && interstitial(outline)),
    signIn:
      main?.reading || step
        ? signInState(step, signs, page.network.documentOf(page.navigation.loaderId)?.status)
        : { state: "unknown", evidence: "the page did not answer" },
  };
}
