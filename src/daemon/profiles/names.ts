import { OWN } from "../../browser/profiles.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Config } from "../../store/config.js";
import { PROFILE_NAME } from "../../store/home.js";

/** Throws unless agents can work in a profile of that name. */
export function checkUsable(name: string, config: Config): void {
  if (name !== OWN && !Object.hasOwn(config.profiles, name)) checkProfile(name, config);
}

/** Throws unless the name is that of a managed profile. */
export function checkProfile(name: string, config: Config): void {
  if (!PROFILE_NAME.test(name)) {
    throw new Failure(
      "bad_input",
      `${quote(clip(name, 80))} is not a profile name. Nothing was done. Use letters, digits, dots, dashes and underscores.`,
    );
  }
  if (name.toLowerCase() === OWN) {
    throw new Failure(
      "unsupported",
      `the name ${OWN}, in lower case, stands for the owner's everyday browser, which tabwarden neither starts nor manages. Nothing was done. Use another name.`,
    );
  }
  if (Object.hasOwn(config.profiles, name)) {
    throw new Failure(
      "unsupported",
      `the profile ${name} is a remote browser, which tabwarden neither starts nor keeps. Nothing was done. To sign in there, open a tab of it in tabwarden dashboard; or use another name.`,
    );
  }
}
