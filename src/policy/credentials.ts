// Cookie values and authorization headers, where a script's result or a request's body repeats them.
import { escapeRegExp, MASK } from "../core/text.js";

export interface Credential {
  name: string;
  value: string;
}

/** Masking `en` or `accepted` wherever it stands would wreck a result, so such a value is masked only after its name. */
function isDistinctive(value: string): boolean {
  return value.length >= 16 || (value.length >= 8 && /[^a-z]/i.test(value));
}

function spellings(value: string): string[] {
  const plain = value.replace(/(%[0-7][\da-f])+/gi, decodeURIComponent);
  // An authorization header's token, without its scheme.
  const token = value.replace(/^[a-z]+ +/i, "");
  const forms = [value, plain, token, encodeURIComponent(value.toWellFormed())];
  return [...forms, ...forms.map((form) => JSON.stringify(form).slice(1, -1))];
}

export function maskCredentials(text: string, credentials: readonly Credential[]): string {
  const anywhere = new Set(credentials.flatMap(({ value }) => spellings(value)).filter(isDistinctive));
  let masked = text;
  for (const form of [...anywhere].sort((a, b) => b.length - a.length)) masked = masked.replaceAll(form, MASK);
  for (const { name, value } of credentials) {
    if (!name || !value || isDistinctive(value)) continue;
    masked = masked.replace(
      new RegExp(`(?<=(?:^|["\\s;])${escapeRegExp(name)}=)${escapeRegExp(value)}(?!\\w)`, "g"),
      MASK,
    );
  }
  return masked;
}
