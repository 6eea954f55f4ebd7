// Sums of money in a page's text, told apart from the clocks that tick beside them.

const CLOCK =
  /\b\d{1,2}:\d\d(:\d\d([.,]\d{1,6})?)?|\b\d{1,6}(\.\d{1,3})? ?(m?s|secs?|seconds?|mins?|minutes?|hours?|h)\b|\d{1,6} ?[秒分초]/gi;
const NUMBER = String.raw`\d(?:[\d.,']|[ \u00a0\u202f](?=\d{3}\b)){0,24}(?<=\d)`;
const CODE = "USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|BRL|CNY|RUB|SEK|PLN|BTC|ETH";
const MONEY = String.raw`(?:\p{Sc}|\b(?:${CODE}|Rp|Rs\.?))\s?${NUMBER}|${NUMBER}\s?(?:\p{Sc}|[円元원]|(?:${CODE}|kr|zł|руб|TL|dollars?|euros?)(?![a-z]))`;
const BARE = String.raw`(?<=\b(?:total|amount|price|sum|summe|betrag|montant|importe|quantity|qty)\b\D{0,12})${NUMBER}|(?<![\d.,])\d[\d,]{0,24}[.,]\d\d(?![.,]?\d)`;

let patterns: { money: RegExp; any: RegExp } | undefined;

function compiled(): { money: RegExp; any: RegExp } {
  patterns ??= { money: new RegExp(MONEY, "iu"), any: new RegExp(`${MONEY}|${BARE}`, "giu") };
  return patterns;
}

/** Times of day, countdowns and ages, each made the same. */
export function withoutClocks(text: string): string {
  return text.replace(CLOCK, "#");
}

export function namesMoney(text: string): boolean {
  return /\d/.test(text) && compiled().money.test(text);
}

/** Also numbers that have no currency, if they have cents or are called a total. */
export function amountsIn(text: string): string[] {
  return withoutClocks(text).match(compiled().any) ?? [];
}
