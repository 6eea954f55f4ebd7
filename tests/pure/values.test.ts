import { expect, test } from "vitest";
import { inFormat, isoDay, readings } from "../../src/core/dates.ts";
import { itemsOf, match } from "../../src/page/widgets/matching.ts";

test.each([
  ["2026-03-04", ["2026-03-04"]],
  ["2026/3/4", ["2026-03-04"]],
  ["2026-03-04T14:30", ["2026-03-04"]],
  ["Wed, 4 Mar 2026", ["2026-03-04"]],
  ["March 4th, 2026 at 2:30 pm", ["2026-03-04"]],
  ["4. März 2026", ["2026-03-04"]],
  ["25/03/2026", ["2026-03-25"]],
  ["03/03/2026", ["2026-03-03"]],
  ["03/04/2026", ["2026-03-04", "2026-04-03"]],
  ["25.03.26", ["2026-03-25", "1926-03-25"]],
  ["2026-02-30", []],
  ["March 2026", []],
  ["12 May Street 2026", []],
  ["415-555-0123", []],
])("the date %j can mean %j", (text, days) => {
  expect(readings(text).map(isoDay)).toEqual(days);
});

test.each([
  ["Date (DD/MM/YYYY)", "04/03/2026"],
  ["m/d/yy", "3/4/26"],
  ["TT.MM.JJJJ", "04.03.2026"],
  ["yyyy-mm-dd", "2026-03-04"],
  ["Pick a day", undefined],
])("the hint %j writes a day as %j", (hint, written) => {
  expect(inFormat({ year: 2026, month: 3, day: 4 }, hint)).toBe(written);
});

const OPTIONS = [
  "Guinea-Bissau",
  "Côte d’Ivoire",
  "Korea, Republic of",
  "Korea, North",
  "London (LHR)",
  "Niger",
  "Nigeria",
].map((label) => ({ label }));

test.each([
  ["niger", ["Niger"]],
  ["Cote d'Ivoire", ["Côte d’Ivoire"]],
  ["LHR", ["London (LHR)"]],
  ["Korea", ["Korea, Republic of", "Korea, North"]],
  ["Guinea", []],
  ["Nig", []],
])("the value %j means the options %j", (value, labels) => {
  expect(match(value, OPTIONS).found.map(({ label }) => label)).toEqual(labels);
});

test.each([
  ["Niger, Korea, North,Nigeria", ["Niger", "Korea, North", "Nigeria"]],
  ['["a, b", 2]', ["a, b", "2"]],
  ["[draft], a, a,", ["[draft]", "a"]],
  ["", []],
])("the value %j has the items %j", (value, items) => {
  expect(itemsOf(value, OPTIONS)).toEqual(items);
});
