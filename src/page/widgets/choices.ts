// Setting a group of radio buttons, checkboxes or toggle buttons by the names of its members.
import { Failure } from "../../core/errors.js";
import type { Member } from "../../injected/widgets/messages.js";
import type { Setting } from "../controls.js";
import type { Hands } from "./hands.js";
import { faultOf, itemsOf, listIn, match, textOf, truthOf, type Value } from "./matching.js";

function memberFor({ widget, target }: Hands, item: string): Member {
  const { members } = widget;
  // `4` answers a rating with "4 stars".
  const { found: labelled } = match(item, members);
  const named =
    labelled.length > 0 ? labelled : members.filter(({ label }) => /^(\d+) stars?\b/i.exec(label)?.[1] === item);
  const truth = truthOf(item);
  // `true` answers a question of Yes and No.
  const found = named.length > 0 || truth === undefined ? named : match(truth ? "yes" : "no", members).found;
  const fault = found[0]?.on && found.length === 1 ? undefined : faultOf(item, found, members);
  if (fault)
    throw new Failure(fault[0], `${target.mention} ${fault[1]}. It was not set. Send an option as it is written.`);
  return found[0] as Member;
}

export async function setChoices(hands: Hands, value: Value): Promise<Setting> {
  const { members, multiple } = hands.widget;
  const items = multiple ? itemsOf(value, members) : (listIn(value) ?? [textOf(value)]);
  if (!multiple && items.length !== 1)
    throw new Failure("bad_input", `${hands.target.mention} takes exactly one option. It was not set. Send one.`);
  const wanted = items.map((item) => memberFor(hands, item));
  // Checking one may uncheck others, so each is looked at when its turn comes.
  const turns = multiple ? [...members.filter((member) => member.on && !wanted.includes(member)), ...wanted] : wanted;
  let state = await hands.state();
  for (const member of turns) {
    if (state.chosen.includes(member.label) === wanted.includes(member)) continue;
    await hands.click(member.held);
    state = await hands.state();
  }
  if (state.chosen.length !== wanted.length || !wanted.every(({ label }) => state.chosen.includes(label)))
    throw hands.notApplied(state);
  for (const { held, label } of members) {
    const on = String(state.chosen.includes(label));
    if (multiple) hands.action.visit.page.asked.note(hands.document, { id: held.line.id, name: "", value: on });
  }
  return hands.done(state);
}
