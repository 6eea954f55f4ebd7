import fc from "fast-check";

/** Checks a property on the same inputs in every run. */
export function holds(...parts) {
  return fc.assert(fc.property(...parts), { seed: 1, numRuns: 500 });
}

export function holdsAsync(...parts) {
  return fc.assert(fc.asyncProperty(...parts), { seed: 1, numRuns: 200 });
}

const TRICKY = [
  "\n",
  "\r",
  "\t",
  "\0",
  "\u0085",
  "\u2028",
  "\u202e",
  "\ud800",
  "😀",
  "漢",
  '"',
  "\\",
  " ",
  ".",
  "/",
  "&",
];

/** Text as an unfriendly page might write it. */
export const pageText = fc.string({
  unit: fc.oneof(fc.constantFrom(...TRICKY, "[ref=", "e1]", "- ", "more: "), fc.string({ maxLength: 3 })),
  maxLength: 40,
  size: "max",
});
