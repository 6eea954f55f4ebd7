// Dates and times as people write them.

export interface Month {
  year: number;
  /** From 1. */
  month: number;
}

export interface Time {
  hour: number;
  minute: number;
}

export interface Day extends Month {
  day: number;
  time?: Time;
}

const LANGUAGES = "en de fr es it pt nl sv da nb pl tr ru".split(" ");
const TIME = /(?:^|[\sT,]+(?:at )?)(\d{1,2}):(\d\d)(?::00(?:\.0+)?)?\s*(?:([ap])\.?m\.?)?$/i;
const spellings = new Map<string, Map<string, number>>();

function monthNames(language: string): Map<string, number> {
  const names = spellings.get(language) ?? new Map<string, number>();
  if (names.size > 0) return names;
  for (const style of [{ month: "long" }, { month: "short" }, { month: "long", day: "numeric" }] as const) {
    const format = new Intl.DateTimeFormat(language, { ...style, timeZone: "UTC", calendar: "gregory" });
    for (let month = 1; month <= 12; month++) {
      const name = format.formatToParts(Date.UTC(2001, month - 1)).find(({ type }) => type === "month")?.value;
      names.set(name?.toLowerCase().replace(".", "") ?? "", month);
    }
  }
  if (language === "en") names.set("sept", 9);
  spellings.set(language, names);
  return names;
}

/** The month that a text names in a word. */
export function monthIn(text: string): number | undefined {
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  for (const language of words.length > 0 ? LANGUAGES : []) {
    // The last, since a weekday comes first and may be spelt like a month.
    const month = words.map((word) => monthNames(language).get(word)).findLast(Boolean);
    if (month) return month;
  }
  return undefined;
}

/** The month of a calendar's heading, or of a day's label. */
export function parseMonth(text: string): Month | undefined {
  const [, year, number] = /\b(\d{4})\s*[-/年년]\s*(\d{1,2})(?!\d)/.exec(text) ?? [];
  const month = Number(number ?? monthIn(text));
  const written = Number(year ?? /(?<!\d)\d{4}(?!\d)/.exec(text)?.[0]);
  return written && month >= 1 && month <= 12 ? { year: written, month } : undefined;
}

export function parseTime(text: string): Time | undefined {
  const [all, hours, minutes, half] = TIME.exec(text.trim()) ?? [];
  if (all !== text.trim() || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  return { hour, minute: Number(minutes) };
}

function exists({ year, month, day }: Day): boolean {
  return month >= 1 && month <= 12 && day >= 1 && new Date(Date.UTC(year, month - 1, day)).getUTCDate() === day;
}

function spelt(text: string): Day[] {
  const numbers = text.match(/\d+/g) ?? [];
  const words = text.replace(/(?<=\d)(st|nd|rd|th|er)\b|\b(of|the|de)\b/gi, "").match(/\p{L}+/gu) ?? [];
  const [year, day] = [4, 2].map((digits) => numbers.find(({ length }) => length <= digits && length > digits - 2));
  const named = words.length === 1 || (words.length === 2 && /^(mon|tue|wed|thu|fri|sat|sun)/i.test(words[0] ?? ""));
  const month = named && numbers.length === 2 && year?.length === 4 && day ? monthIn(words.at(-1) ?? "") : undefined;
  return month ? [{ year: Number(year), month, day: Number(day) }] : [];
}

function numeric(text: string): Day[] | undefined {
  const match = /^(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})$/.exec(text);
  if (!match) return undefined;
  const [, first = "", , middle, last = ""] = match;
  const [a, b, c] = [Number(first), Number(middle), Number(last)];
  if (first.length === 4) return last.length <= 2 ? [{ year: a, month: b, day: c }] : [];
  if (first.length > 2 || last.length % 2 === 1) return [];
  const years = last.length === 4 ? [c] : [2000 + c, 1900 + c];
  return years.flatMap((year) => [{ year, month: a, day: b }, ...(a === b ? [] : [{ year, month: b, day: a }])]);
}

/** Every day that a text could mean: none if it is no date, several if it is ambiguous. */
export function readings(text: string): Day[] {
  if (text.length > 60) return [];
  const clock = TIME.exec(text.trim());
  const time = clock ? parseTime(clock[0].replace(/^\D+/, "")) : undefined;
  if (clock && !time) return [];
  const date = text.trim().slice(0, clock?.index);
  return (numeric(date) ?? spelt(date)).filter(exists).map((day) => (time ? { ...day, time } : day));
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}

export function isoTime({ hour, minute }: Time): string {
  return `${twoDigits(hour)}:${twoDigits(minute)}`;
}

export function isoDay({ year, month, day }: Day): string {
  return `${year}-${twoDigits(month)}-${twoDigits(day)}`;
}

/** A day in the format that a hint such as `dd/mm/yyyy` spells out. */
export function inFormat({ year, month, day }: Day, hint: string): string | undefined {
  const format = /\b([dtjmya]{1,4})([-/. ]+)([dtjm]{1,2})\2([dtjmya]{1,4})\b/i.exec(hint);
  if (!format) return undefined;
  const [, first = "", separator, second = "", third = ""] = format;
  const parts = [first, second, third].map((token): [string, string] => {
    const pad = (number: number): string => (token.length > 1 ? twoDigits(number) : String(number));
    if (/^([ya]+|jjjj)$/i.test(token)) return ["year", String(year).slice(token.length === 2 ? 2 : 0)];
    return /^mm?$/i.test(token) ? ["month", pad(month)] : /^[dtj]{1,2}$/i.test(token) ? ["day", pad(day)] : ["", ""];
  });
  const complete = new Set(parts.map(([unit]) => unit).filter(Boolean)).size === 3;
  return complete ? parts.map(([, digits]) => digits).join(separator) : undefined;
}

/** The format in which a page wrote a known day, whose month must be below 10 and whose number above 12. */
export function formatOf(written: string, { year, month, day }: Day): string {
  const tokens = new Map([
    [String(year), "yyyy"],
    [String(day), "dd"],
    [twoDigits(month), "mm"],
    [String(month), "m"],
  ]);
  return written.replace(/\d+/g, (digits) => tokens.get(digits) ?? digits);
}
