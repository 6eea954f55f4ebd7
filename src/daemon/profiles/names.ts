import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Config } from "../../store/config.js";
import { PROFILE_NAME } from "../../store/home.js";

/** Throws unless the name is that of a managed profile. */
export function checkProfile(name: string, config: Config): void {
  if (!PROFILE_NAME.test(name)) {
    throw new Failure(
      "bad_input",
      `${quote(clip(name, 80))} is not a profile name. Nothing was done. Use letters, digits, dots, dashes and underscores.`,
    );
  }
  if (name.toLowerCase() === "own" || Object.hasOwn(config.profiles, name)) {
    throw new Failure(
      "unsupported",
      `the profile ${name} is not a managed one, and this version drives only those. Nothing was done. Use another name.`,
    );
  }
}
