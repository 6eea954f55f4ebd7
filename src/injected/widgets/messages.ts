// What the widget script and the daemon say to each other. Only types live here.
import type { Month } from "../../core/dates.js";
import type { Held, Line } from "../protocol.js";

export interface ReviewedField {
  line: Line;
  label: string;
  value: string;
  masked: boolean;
  required: boolean;
  empty: boolean;
  message?: string;
  /** The page marks it as invalid. */
  flagged: boolean;
  /** Its elements that have refs, each with what a fill aimed at it would read back. */
  parts: { id: number; value: string }[];
}

export interface LabelMatches {
  /** How well the label fits, the best way first. */
  tier: number;
  total: number;
  found: (Held & { group: boolean })[];
  /** Fields whose labels are nearly the one asked for. */
  near: Held[];
  /** One of those is within a letter or two of it. */
  misspelt: boolean;
}

export interface Choice {
  label: string;
  /** Its first line, where a description follows. */
  title?: string;
  value?: string;
  disabled?: boolean;
}

export interface Member extends Choice {
  held: Held;
  on: boolean;
  /** How many characters it takes, if it is a short box. */
  room: number;
  /** It is a section of a date field that takes digits as keys. */
  section: boolean;
  /** Where it stands, if it is a slider's thumb. */
  now: number;
  /** Its options, if it is a `<select>`. */
  options?: string[];
  /** What its markup says it is for. */
  purpose: string;
}

export type WidgetKind =
  "choices" | "parts" | "slider" | "range" | "list" | "picker" | "editor" | "frame" | "native" | "none";

export interface Widget {
  kind: WidgetKind;
  face: Held;
  /** The element that takes typed text. */
  entry?: Held;
  /** The closed disclosure or tab that hides it. */
  opener?: Held;
  disabled: boolean;
  /** It says that typing brings up a list. */
  suggests: boolean;
  /** Unset where the widget does not say. */
  multiple?: boolean;
  /** It may turn typed text into tags. */
  tags: boolean;
  /** It has a name in its form, so its text is its value. */
  sendsItself: boolean;
  /** The options of its hidden `<select>`. */
  options?: Choice[];
  members: Member[];
  /** Its label, placeholder and description, which may spell out a format. */
  hint: string;
}

export interface WidgetState {
  value: string;
  chosen: string[];
  /** What its entry holds. */
  text: string;
  /** What the next input in the same box holds. */
  beside?: string;
  /** What its hidden control holds. */
  native?: string;
  open: boolean;
  inDialog: boolean;
  /** A text box that does not say that it has a popup. Nothing promises that Escape closes only that. */
  improvised: boolean;
}

export interface OptionList {
  open: boolean;
  options: Choice[];
  multiple: boolean;
  loading: boolean;
  /** Enter would choose one of the options. */
  lit: boolean;
  /** The delay of a timer that typing set, too long for settling to await. */
  laterMs: number;
  /** Where a search can be typed. */
  entry?: Held;
}

export interface Calendar {
  months: Month[];
  /** The wanted day, if it shows. */
  cell?: Held;
  disabled?: boolean;
  /** The buttons that lead towards the wanted day: by a month, then by a year. */
  steps: Held[];
  /** A list or box for the year or the month, with the value that would bring the wanted day nearer. */
  jump?: { control: Held; value: string; typed: boolean };
}

export interface Clock {
  hour: Held;
  minute: Held;
  /** What switches between AM and PM. */
  half?: Held & { afternoon: boolean };
}

export interface SliderState {
  now: number;
  min: number;
  max: number;
  text: string;
  vertical: boolean;
}
