// `login`: a profile is the owner's alone, as a plain browser, until they close it.
import { type Desktop, launchPlain, type PlainBrowser, requireDesktop } from "../../browser/plain.js";
import { ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { normalizeUrl } from "../../policy/urls.js";
import type { Parts } from "../parts.js";
import { checkProfile } from "../profiles/names.js";

function webAddress(typed: string): string {
  const url = normalizeUrl(typed);
  if (/^https?:/.test(url)) return url;
  throw new Failure("bad_input", "login opens only http and https addresses. Nothing was done.");
}

export class Login {
  #browser: Promise<PlainBrowser> | undefined;
  #over: Promise<void> | undefined;

  constructor(readonly parts: Parts) {}

  get isOpen(): boolean {
    return this.#browser !== undefined;
  }

  /** Resolves, with its process id, once the browser is up. */
  async open(profile: string, url: string | undefined, desktop: Desktop): Promise<number> {
    const { config, home, profiles, pause } = this.parts;
    const settings = config.get();
    checkProfile(profile, settings);
    this.parts.profileChoice.refuseVisit(profile);
    const address = url === undefined ? "about:blank" : webAddress(url);
    requireDesktop(desktop);
    if (this.isOpen)
      throw new Failure("error", "a login is already open. Nothing was done. Close it, or run tabwarden resume.");

    this.#browser = profiles
      .vacate(profile)
      .then(() => launchPlain(home.profile(profile), settings.browser, address, desktop));
    this.#over = this.#browser
      .then(({ exited }) => exited, ignore)
      .then(() => {
        profiles.reoccupy(profile);
        this.#browser = undefined;
        pause.letGoOn();
      });
    pause.enforce();
    return (await this.#browser).pid;
  }

  async close(): Promise<void> {
    await this.#browser?.then((browser) => browser.stop(), ignore);
    await this.#over;
  }
}
