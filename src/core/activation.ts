// What is known of a click or a key press before it is sent. The page gathers it and policy judges it.

export interface FieldFacts {
  /** An input's type, `select`, `iframe`, or `editor` for a field of many lines. */
  type: string;
  /** Its label and placeholder. */
  label: string;
  /** Its `name`, `id` and `autocomplete`. */
  markup: string;
  /** A `select`'s option. */
  chosen?: string;
}

export interface ButtonFacts {
  name: string;
  /** Its classes, ids and icons, which are all that a nameless control has to tell. */
  markup: string;
}

/** The form of a control or, without one, the nearest container that has fields. */
export interface GroupFacts {
  /** Present for a real form. */
  form?: { method: string; action: string; defaultButton?: ButtonFacts };
  search: boolean;
  fields: FieldFacts[];
  /** Gathered only for a field, whose Enter may stand for one of them. */
  buttons: ButtonFacts[];
}

export interface ControlFacts extends ButtonFacts {
  /** The address of its document. */
  url: string;
  /** Holds the control in the engine, and is the same for as long as the element is. */
  handle: number;
  /** Empty for an element that at most has a listener. */
  role: string;
  /** The frame that would take the input, where the control is only its box. */
  frame?: string;
  /** Where a link leads, if that is another page. */
  href?: string;
  /** It opens a menu or a dialog, or folds something out. */
  opens?: boolean;
  submits?: boolean;
  /** Present if it is a field. */
  field?: FieldFacts;
  group?: GroupFacts;
  inDialog?: boolean;
  /** The start of the text of its dialog, or else of what surrounds it, a line a block. */
  context?: string;
}

/** `chord` is Enter with Control, Meta or Alt. `arrow` is a key that moves or scrolls, and `key` any other. */
export type Gesture = "click" | "space" | "enter" | "shift+enter" | "chord" | "arrow" | "key";

export interface Activation {
  gesture: Gesture;
  control: ControlFacts;
}

/** What a person would see around a control, to compare before and after they are asked. */
export interface Surroundings {
  /** The text of its rows and of its dialog. */
  subject: string[];
  /** The text of its document, and of the part nearest to it. */
  text: { page: string; near: string };
  /** `fixed` is a field that only the page can change. */
  values: { name: string; value: string; hidden: boolean; fixed: boolean }[];
}
