// An element's role, name, states and value.
import {
  beginAriaCaches,
  endAriaCaches,
  getAriaChecked,
  getAriaCheckedRoles,
  getAriaDisabled,
  getAriaExpanded,
  getAriaLevel,
  getAriaPressed,
  getAriaRole,
  getAriaSelected,
  getElementAccessibleName,
} from "ivya/utils";
import { MASK, squash } from "../core/text.js";
import { closest, isVisible, matches } from "./dom.js";
import { isPassword, labelsOf, whileNaming } from "./world.js";

function roles(list: string): ReadonlySet<string> {
  return new Set(list.split(" "));
}

export const FIELD_ROLES = roles("textbox searchbox combobox listbox spinbutton slider checkbox radio switch");
export const CONTROL_ROLES: ReadonlySet<string> = new Set([
  ...FIELD_ROLES,
  ...roles("button link menuitem menuitemcheckbox menuitemradio option tab treeitem scrollbar"),
]);
export const LANDMARK_ROLES = roles("main navigation banner contentinfo complementary search form region");
export const DIALOG_ROLES = roles("dialog alertdialog");
export const CELL_ROLES = roles("cell gridcell columnheader rowheader");
/** Roles whose name is their content. Rows are left out: their cells say the same. */
export const CONTENT_NAMED_ROLES: ReadonlySet<string> = new Set([
  ...CELL_ROLES,
  ...roles("button link heading checkbox radio switch menuitem menuitemcheckbox menuitemradio option tab treeitem"),
  "tooltip",
]);
/** Roles that only style or group text, and get no line. */
const WRAPPER_ROLES = roles(
  "generic none presentation rowgroup code emphasis strong subscript superscript time mark document",
);
const CHECKABLE_ROLES = new Set(getAriaCheckedRoles());
const SELECTABLE_ROLES = roles("option tab row gridcell treeitem columnheader rowheader");
const NESTING_ROLES = roles("listitem row treeitem");
/** Roles that have states although they may be no controls. */
const STATEFUL_ROLES = new Set([
  ...SELECTABLE_ROLES,
  ...NESTING_ROLES,
  ...roles("group radiogroup toolbar menu tablist"),
]);
const VALUE_ROLES = roles("slider spinbutton progressbar meter scrollbar");
const VALUE_TAGS = roles("input textarea select progress meter");
const VALUELESS_INPUTS = roles("checkbox radio button submit reset image");

/** Where HTML-AAM has moved on from the library, or gives no role to something that an agent needs. */
const ROLE_BY_TAG: Record<string, ((element: Element) => string | undefined) | undefined> = {
  th: headerRole,
  search: () => "search",
  summary: (element) => (element.parentElement instanceof HTMLDetailsElement ? "button" : undefined),
  iframe: () => "iframe",
  frame: () => "iframe",
  canvas: () => "canvas",
  video: () => "video",
  audio: () => "audio",
};

/** The commonest tags' roles, where no `role` attribute has a say. Asking the library would be a third of a walk. */
const PLAIN_ROLES = new Map(
  Object.entries({ p: "paragraph", li: "listitem", tr: "row", td: "cell", button: "button", ul: "list", ol: "list" }),
);
const STRUCTURES = roles("table thead tbody tfoot tr ul ol");

/** Whether its own role may change those of the rows, cells or items in it. */
export function recastsContent(element: Element, tag: string): boolean {
  return STRUCTURES.has(tag) && element.hasAttribute("role");
}

/** Like `roleOf`, for an element with none around it that `recastsContent`. */
export function plainRoleOf(element: Element, tag: string): string {
  const role = tag === "a" && element.hasAttribute("href") ? "link" : PLAIN_ROLES.get(tag);
  return role && !element.hasAttribute("role") && !element.hasAttribute("contenteditable") ? role : roleOf(element);
}

function headerRole(header: Element): string {
  const table = header.closest("table");
  if (table?.matches("[role=none], [role=presentation]")) return "none";
  const scope = header.getAttribute("scope") ?? "";
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  // With no other cell, it heads nothing.
  if (header.parentElement?.childElementCount === 1 && table?.rows.length === 1) return "none";
  const besideData = [header.previousElementSibling, header.nextElementSibling].some(
    (cell) => cell?.localName === "td" && (cell.textContent?.trim() || cell.childElementCount > 0),
  );
  return besideData ? "rowheader" : "columnheader";
}

export function isEditingHost(element: Element): boolean {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** The role, or "" for an element that only wraps others. */
export function roleOf(element: Element): string {
  const tag = element.localName;
  const explicit = element.hasAttribute("role");
  if (tag === "iframe") return "iframe";
  const editable = (tag === "body" || element.hasAttribute("contenteditable")) && isEditingHost(element);
  if (!explicit && !editable && (tag === "div" || tag === "span")) return "";
  const role = (explicit ? undefined : ROLE_BY_TAG[tag]?.(element)) ?? getAriaRole(element) ?? "";
  if (editable && !FIELD_ROLES.has(role)) return "textbox";
  return WRAPPER_ROLES.has(role) ? "" : role;
}

/** Runs work that names many elements, and changes none. */
export function withNameCache<T>(work: () => T): T {
  beginAriaCaches();
  try {
    return work();
  } finally {
    endAriaCaches();
  }
}

export function ownLabelOf(element: Element): string {
  return element.getAttribute("aria-label") ?? element.getAttribute("alt") ?? element.getAttribute("title") ?? "";
}

export function nameOf(element: Element, role: string): string {
  const labelled = element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  if (role === "row" && !labelled) return "";
  const name = squash(whileNaming(() => getElementAccessibleName(element, false)));
  if (name) return name;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
    return squash(
      labelsOf(element)
        .map((label) => label.innerText)
        .join(" "),
    );
  if (element instanceof HTMLInputElement && element.type === "file") return "Choose File";
  if (role === "textbox")
    return squash(element.getAttribute("aria-placeholder") ?? element.getAttribute("data-placeholder") ?? "");
  return FIELD_ROLES.has(role) ? squash(element.getAttribute("placeholder") ?? "") : "";
}

/** The hidden checkbox, radio or file input that a styled label stands in for. */
export function controlBehind(element: Element): HTMLInputElement | undefined {
  if (!(element instanceof HTMLLabelElement)) return undefined;
  const { control } = element;
  if (!(control instanceof HTMLInputElement) || !["checkbox", "radio", "file"].includes(control.type)) return undefined;
  const shown = control.checkVisibility({ visibilityProperty: true });
  return !shown && labelsOf(control).find(isVisible) === element ? control : undefined;
}

export function isDisabled(element: Element): boolean {
  return (
    matches(element, ":disabled") ||
    getAriaDisabled(element) ||
    closest(element, (ancestor) => matches(ancestor, "[aria-disabled=true], button:disabled")) !== undefined
  );
}

export function isReadOnly(element: Element): boolean {
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (native && element.readOnly) || element.getAttribute("aria-readonly") === "true";
}

export function checkedOf(element: Element): boolean | "mixed" {
  return getAriaChecked(element);
}

function flag(name: string, state: boolean | "mixed" | "none"): string | false {
  return state === "mixed" ? `${name}=mixed` : state === true && name;
}

const NO_STATES: readonly string[] = [];

export function statesOf(element: Element, role: string): readonly string[] {
  if (role === "heading") return [`level=${getAriaLevel(element) || 2}`];
  const control = CONTROL_ROLES.has(role);
  if (!control && !(STATEFUL_ROLES.has(role) && element.hasAttributes())) return NO_STATES;
  const field = FIELD_ROLES.has(role);
  const current = element.getAttribute("aria-current");
  const disclosure = element.localName === "summary" && element.parentElement?.hasAttribute("open") === true;
  return [
    CHECKABLE_ROLES.has(role) && flag("checked", getAriaChecked(element)),
    matches(element, control ? ":disabled, [aria-disabled=true], [aria-disabled=true] *" : "[aria-disabled=true]") &&
      "disabled",
    flag("expanded", disclosure || (element.hasAttribute("aria-expanded") && getAriaExpanded(element))),
    NESTING_ROLES.has(role) && element.hasAttribute("aria-level") && `level=${getAriaLevel(element) || 1}`,
    element.hasAttribute("aria-pressed") && flag("pressed", getAriaPressed(element)),
    SELECTABLE_ROLES.has(role) && flag("selected", getAriaSelected(element)),
    current !== null && current !== "false" && "current",
    field && isReadOnly(element) && "readonly",
    field && matches(element, ":required, [aria-required=true]") && "required",
    field && matches(element, "[aria-invalid=true]") && "invalid",
    element instanceof HTMLInputElement &&
      /^(date|time|month|week|color|file)/.test(element.type) &&
      `type=${element.type}`,
  ].filter((state) => state !== false);
}

/** What a field holds. A password field shows only that it is filled. */
export function fieldValueOf(element: Element, role: string): string {
  if (!VALUE_TAGS.has(element.localName) && !VALUE_ROLES.has(role)) return "";
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    if (isPassword(element)) return element.value && MASK;
    return VALUELESS_INPUTS.has(element.type) ? "" : element.value;
  }
  if (element instanceof HTMLTextAreaElement) return isPassword(element) ? element.value && MASK : element.value;
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map(({ label }) => squash(label)).join(", ");
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? "";
}
