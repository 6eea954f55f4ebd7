export type Readback = "same" | "formatted" | "different";

const DECORATION = /[\s\p{P}\p{Sm}\p{Sc}\p{Cf}]/u;
/** Phone, card and account numbers, and dates: groups of digits, whose separators a mask may change. */
const DIGIT_GROUPS = /^[+(]?\d[\d\s()./-]*$/;

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** The ways to read a formatted number: with a decimal point, or a decimal comma. */
function numbersIn(text: string): number[] {
  const core = text.replace(/[^\d.,-]/g, "");
  const forms = [
    /,\d{1,2}$/.test(core) ? "" : core.replaceAll(",", ""),
    /\.\d{1,2}$/.test(core) ? "" : core.replaceAll(".", "").replace(",", "."),
  ];
  return forms.filter((form) => /\d/.test(form)).map(Number);
}

/** Whether the held text is the wanted one with nothing lost, and nothing but spacing and marks added. */
function onlyDecorated(wanted: string, held: string): boolean {
  const characters = [...wanted];
  let matched = 0;
  for (const character of held) {
    if (character === characters[matched]) matched++;
    else if (!DECORATION.test(character)) return false;
  }
  return matched === characters.length;
}

/** Whether a field holds what was typed, perhaps as the page chose to format it. */
export function compareReadback(typed: string, held: string): Readback {
  const lines = (text: string): string => text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  if (lines(typed) === lines(held)) return "same";
  const sameNumber = /^-?[\d.,]+$/.test(typed) && numbersIn(typed).some((number) => numbersIn(held).includes(number));
  // Losing a sign or a decimal mark, or gaining one, changes a number though it keeps every digit.
  const isAmount =
    /^-[\d.,]+$|^[\d,]*\.\d+$|^[\d.]*,\d+$/.test(typed) || (/^\d+$/.test(typed) && /^\D*\d+[.,]\d{1,2}\D*$/.test(held));
  if (sameNumber || isAmount) return sameNumber ? "formatted" : "different";
  const wanted = DIGIT_GROUPS.test(typed) ? typed.replace(/\D/g, "") : fold(typed).replace(/\s|(?<=\w)-(?=\w)/g, "");
  const withoutCountryCode = held.replace(/^\+\d{1,3}(?=[\s(-])/, "");
  return [held, withoutCountryCode].some((form) => onlyDecorated(wanted, fold(form))) ? "formatted" : "different";
}
