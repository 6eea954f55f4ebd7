// What kind of widget a field is, and what it holds.
import { squash } from "../../core/text.js";
import { holds, matches } from "../dom.js";
import { heldElement, isDisabled, isPassword, isReadOnly, looksLikeTags } from "../kit.js";
import { boxesBeside, clusterOf, fieldFor, groupOf, isBox, lone, memberName } from "./groups.js";
import { held, holdField, knownField, type Work, workOn } from "./holding.js";
import { namesOf } from "./labels.js";
import { ancestors, inside, piecesIn, referenced, textOf, within } from "./looks.js";
import type { Member, Widget, WidgetKind, WidgetState } from "./messages.js";
import { tickedRows } from "./options.js";
import { isOpen } from "./popup.js";
import { isInSight, openerFor } from "./reveal.js";
import { COMBOBOX, CONTROL, type Field, isKeySink, labelsFor, RADIO, Survey, TOGGLE } from "./survey.js";
import { CHOICE, chipsOf, chosenIn, entryOf, heldBy, isList, isOn, textIn } from "./values.js";

function kindOf(field: Field): WidgetKind {
  const { face, members } = field;
  if (members.length > 0) return members.every((member) => matches(member, CHOICE)) ? "choices" : "parts";
  if (matches(face, "input[type=range]")) return "range";
  if (matches(face, "[role=slider], [role=spinbutton]:not(input)")) return "slider";
  if (matches(face, "iframe")) return "frame";
  if (isKeySink(face)) return "editor";
  if (isList(field) || looksLikeTags(face)) return "list";
  if (matches(face, "input[readonly], [aria-haspopup]:not([aria-haspopup=false])")) return "picker";
  return matches(face, CONTROL) && !matches(face, "[type=file]") ? "native" : "none";
}

function describeMember(member: Element): Member {
  const label = squash(memberName(member));
  const attributes = ["name", "placeholder", "autocomplete", "data-type"].map((name) => member.getAttribute(name));
  const { maxLength = -1 } = member as HTMLInputElement;
  return {
    held: held(member),
    label,
    title: piecesIn(labelsFor(member)[0] ?? member)[0] ?? label,
    value: member.getAttribute("value") ?? member.getAttribute("data-value") ?? undefined,
    disabled: isDisabled(member),
    on: matches(member, CHOICE) && isOn(member),
    room: maxLength > 0 && maxLength <= 6 ? maxLength : Number(isBox(member)),
    section: matches(member, "[role=spinbutton]:not(input)"),
    now: Number(member.ariaValueNow ?? 0),
    ...(member instanceof HTMLSelectElement && { options: [...member.options].map((option) => squash(option.label)) }),
    purpose: [label, ...attributes].join(" "),
  };
}

/** Whether its bare entry shares a box that wraps, as the chips of a multi-select need. */
function wraps({ frame }: Field, entry: Element): boolean {
  const boxes = ancestors(entry, 4).filter((box) => holds(frame, box));
  return boxes.some((box) => getComputedStyle(box).flexWrap === "wrap");
}

function multiplicity({ face, native, members }: Field): boolean | undefined {
  if (members.length > 0) return !members.some((member) => matches(member, RADIO));
  if (native instanceof HTMLSelectElement) return native.multiple;
  return face.ariaMultiSelectable === "true" || undefined;
}

/** A lone checkbox or a short box, given more than it can take, stands for those beside it too. */
function withNeighbours(field: Field, survey: Survey): Field {
  if (field.members.length > 0) return field;
  const others = matches(field.face, TOGGLE) ? clusterOf(field.face, survey) : boxesBeside(field.face);
  return others.length > 1 ? groupOf(others, survey) : field;
}

function fieldAt(element: Element, survey: Survey, alone: boolean): Field {
  const field = alone ? survey.fields.find(({ face }) => face === element) : fieldFor(element, survey);
  return field ?? lone(element);
}

export function inspect(handle: number, alone: boolean): Widget {
  const survey = new Survey();
  const found = knownField(handle) ? workOn(handle).field : fieldAt(heldElement(handle), survey, alone);
  const field = alone ? found : withNeighbours(found, survey);
  const { face, native, members } = field;
  const entry = members.length === 0 ? entryOf(field) : undefined;
  const typeable = entry && !isReadOnly(entry) ? entry : undefined;
  const opener = isInSight(field) ? undefined : openerFor(face);
  const descriptions = referenced(face, "aria-describedby").map((note) => textOf(note));
  const tagged = typeable && (looksLikeTags(typeable) || wraps(field, typeable) || chipsOf(field).length > 0);
  return {
    kind: kindOf(field),
    face: holdField(field, survey),
    ...(typeable && { entry: held(typeable) }),
    ...(opener && { opener: held(opener) }),
    suggests: matches(face, COMBOBOX),
    disabled: isDisabled(face) || (native !== undefined && matches(native, "select:disabled")),
    multiple: multiplicity(field),
    tags: Boolean(tagged),
    sendsItself: face.hasAttribute("name"),
    ...(native instanceof HTMLSelectElement && {
      options: [...native.options].map(({ label, value }) => ({ label: squash(label), value })),
    }),
    members: members.slice(0, 200).map(describeMember),
    hint: [...namesOf(field, survey).flat(), ...descriptions, textIn(entry).replace(/\d.*/, "")].join(" | "),
  };
}

export function stateOf(work: Work): WidgetState {
  const { field } = work;
  const { face, native, members } = field;
  const lists = members.length === 0 && (isList(field) || looksLikeTags(face));
  const ticked = members.filter((member) => matches(member, CHOICE) && isOn(member));
  return {
    value: heldBy(field),
    chosen: tickedRows(work) ?? (lists ? chosenIn(field) : ticked.map((member) => squash(memberName(member)))),
    text: members.length === 0 ? textIn(entryOf(field)).trim() : "",
    ...(native && { native: (native as HTMLInputElement).value }),
    beside: ancestors(face, 2)
      .flatMap((box) => within(box, "input"))
      .slice(0, 4)
      .filter((input) => input !== face && !isPassword(input))
      .map(textIn)
      .find(Boolean),
    open: isOpen(work),
    inDialog: inside(face, "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]") !== undefined,
    improvised: matches(face, "input:not([readonly], [role], [aria-expanded], [aria-haspopup], [aria-autocomplete])"),
  };
}
