export type Readback = "same" | "formatted" | "different";

function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}\p{Sm}\p{Sc}\u200b-\u200f\u2060\ufeff]/gu, "");
}

/** The ways to read a formatted number: with a decimal point, or a decimal comma. */
function numbersIn(text: string): number[] {
  const core = text.replace(/[^\d.,-]/g, "");
  return [core.replaceAll(",", ""), core.replaceAll(".", "").replace(",", ".")]
    .filter((form) => /\d/.test(form))
    .map(Number);
}

/** Whether a field holds what was typed, perhaps as the page chose to format it. */
export function compareReadback(typed: string, held: string): Readback {
  const lines = (text: string): string => text.replace(/\r\n?/g, "\n").replaceAll("\u00a0", " ");
  if (lines(typed) === lines(held)) return "same";
  const sameNumber = numbersIn(held).includes(Number(typed));
  // Losing a sign or a decimal point changes a number, though it keeps every digit.
  if (/^-\d+$|^-?\d*\.\d+$/.test(typed)) return sameNumber ? "formatted" : "different";
  const [wanted, got] = [bare(typed), bare(held)];
  if (wanted === "") return typed.trim() === "" && got === "" ? "formatted" : "different";
  if (/^\d+$/.test(typed) && /^\D*\d+[.,]\d{1,2}\D*$/.test(held)) return sameNumber ? "formatted" : "different";
  const countryCode = /^\+\d{1,3}[\s(-]/.exec(held)?.[0] ?? "";
  const masked = wanted === got || (countryCode !== "" && bare(countryCode) + wanted === got);
  return masked || (/^\d+$/.test(typed) && sameNumber) ? "formatted" : "different";
}
