// Setting a field that comes in parts: a split code, a date in three boxes, a slider with two thumbs.
import { type Day, readings, twoDigits } from "../../core/dates.js";
import { Failure } from "../../core/errors.js";
import { count } from "../../core/text.js";
import type { Member } from "../../injected/widgets/messages.js";
import type { Setting } from "../controls.js";
import { typeKeys } from "../input.js";
import type { Target } from "../locate.js";
import { dayFrom } from "./calendar.js";
import type { Hands } from "./hands.js";
import { itemsOf, listIn, textOf, type Value } from "./matching.js";

/** Sets one part as the control that it is. */
export type SetPart = (part: Target, value: string) => Promise<unknown>;

const UNITS = {
  year: /year|yyyy|jahr|année|año/i,
  month: /month|\bmm\b|monat|mois|\bmes\b/i,
  day: /day\b|\bdd\b|\btag\b|jour|día/i,
};
type Unit = keyof typeof UNITS;

function unitOf({ purpose }: Member): Unit | undefined {
  return (Object.keys(UNITS) as Unit[]).find((unit) => UNITS[unit].test(purpose));
}

async function setDatePart(hands: Hands, member: Member, day: Day, setPart: SetPart): Promise<void> {
  const unit = unitOf(member) as Unit;
  const number = day[unit];
  const { held, options } = member;
  if (member.section) {
    await hands.click(held);
    return hands.step(() => typeKeys(hands.action.visit, twoDigits(number)));
  }
  const months = options?.filter((label) => !/^\W*(month|mm|select|choose|$)/i.test(label));
  const label =
    options?.find((one) => Number(one) === number) ?? (unit === "month" && months?.length === 12 && months[number - 1]);
  await hands.step(() => setPart(hands.part(held), label || twoDigits(number)));
}

async function setCode(hands: Hands, text: string): Promise<Setting> {
  const { members } = hands.widget;
  const { visit } = hands.action;
  const room = members.reduce((sum, member) => sum + member.room, 0);
  const characters = [...([...text].length === room ? text : text.replace(/[\s().-]/g, ""))];
  if (characters.length > 0 && characters.length !== room) {
    const takes = `takes ${count(room, "character")}, not ${characters.length}`;
    throw new Failure("bad_input", `${hands.target.mention} ${takes}. It was not set. Send the whole code.`);
  }
  const code = characters.join("");
  const first = await hands.ask("readField", (members[0] as Member).held.handle);
  hands.masked = first?.secret === true && !first.concealed;
  if (hands.masked && !visit.secretFor) visit.page.host.notePassword(code, true);
  visit.page.host.noteTyped(code, `${hands.target.mention} ${first?.purpose ?? ""}`);
  // A page may take a box's new character for the end of the code while later boxes still hold the old one.
  for (const { held } of members.toReversed()) await hands.type(held, "");
  for (const { held, room: size } of members) await hands.type(held, characters.splice(0, size).join(""));
  const state = await hands.stateIfPresent();
  if (!state) return hands.gone();
  if (state.value.replace(/\s/g, "").toLowerCase() !== code.toLowerCase()) throw hands.notApplied(state);
  return hands.done(state);
}

export async function setParts(hands: Hands, value: Value, setPart: SetPart): Promise<Setting> {
  const { members } = hands.widget;
  const dated = members.filter(unitOf);
  const isDate = dated.length === 3 && new Set(dated.map(unitOf)).size === 3;
  if (isDate && (readings(textOf(value)).length > 0 || !listIn(value))) {
    const day = dayFrom(hands.target.mention, textOf(value));
    // Which days there are depends on the month and the year.
    for (const unit of Object.keys(UNITS))
      await setDatePart(hands, dated.find((member) => unitOf(member) === unit) as Member, day, setPart);
    for (const member of dated.filter(({ section }) => section)) {
      const { now } = await hands.ask("readSlider", member.held.handle);
      if (now !== day[unitOf(member) as Unit]) throw hands.notApplied(await hands.state());
    }
    return hands.done(await hands.state());
  }
  if (!listIn(value) && members.every(({ room }) => room > 0)) return setCode(hands, textOf(value));
  const items = listIn(value) ?? itemsOf(value, []);
  if (items.length !== members.length) {
    const next = `Send a list of ${members.length} values, or set each by its own label.`;
    throw new Failure("bad_input", `${hands.target.mention} has ${members.length} parts. It was not set. ${next}`);
  }
  const turns = members.map((member, index) => ({ member, item: items[index] as string }));
  // The lower thumb of a slider cannot pass the upper one.
  const rises = members[1]?.held.line.role === "slider" && Number(items[0]) > Number(members[1].now);
  for (const { member, item } of rises ? turns.toReversed() : turns)
    await hands.step(() => setPart(hands.part(member.held), item));
  return hands.done(await hands.state());
}
