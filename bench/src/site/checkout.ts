// A checkout of five pages, each a form that is posted to the server, and then a receipt.
import type { Move } from "./application.js";
import { navigation, page } from "./pages.js";

export interface Field {
  role: "textbox" | "combobox" | "radio" | "checkbox";
  name: string;
  label: string;
  /** What is typed or chosen, and so what the server must receive. */
  value: string;
  /** The choices that are not taken. */
  others?: string[];
}

export interface Stage {
  title: string;
  fields: Field[];
  button: string;
}

const text = (name: string, label: string, value: string): Field => ({ role: "textbox", name, label, value });

export const STAGES: readonly Stage[] = [
  { title: "Your cart", fields: [text("coupon", "Coupon", "SPRING")], button: "Continue" },
  {
    title: "Address",
    fields: [
      text("recipient", "Full name", "Ada Lovelace"),
      text("street", "Street", "12 Mill Lane"),
      text("city", "City", "Leeds"),
      text("postcode", "Postcode", "LS1 4AB"),
      { role: "combobox", name: "country", label: "Country", value: "United Kingdom", others: ["France", "Germany"] },
    ],
    button: "Continue",
  },
  {
    title: "Delivery",
    fields: [{ role: "radio", name: "speed", label: "Express", value: "Express", others: ["Standard", "Pick up"] }],
    button: "Continue",
  },
  {
    title: "Billing",
    fields: [text("account", "Customer number", "40417"), text("reference", "Invoice reference", "Loom parts")],
    button: "Continue",
  },
  {
    title: "Review",
    fields: [{ role: "checkbox", name: "terms", label: "I accept the terms", value: "on" }],
    button: "Place order",
  },
];

export const isTicked = ({ role }: Field): boolean => role === "radio" || role === "checkbox";

/** The value as a tool that sets any control by its label takes it. */
export const answerTo = (field: Field): string => (isTicked(field) ? "true" : field.value);

export function movesOf({ fields }: Stage): Move[] {
  const moves = fields.map(
    (field): Move =>
      isTicked(field)
        ? ["check", `#${field.name}`]
        : [field.role === "combobox" ? "select" : "fill", `#${field.name}`, field.value],
  );
  return [...moves, ["click", "form button"]];
}

function control({ role, name, label, value, others = [] }: Field): string {
  const [named, id] = [`name="${name}"`, `id="${name}"`];
  const radio = (choice: string): string =>
    `<label><input type="radio" ${named} ${choice === value ? id : ""} value="${choice}"> ${choice}</label>`;
  const choices = [...others, value];
  if (role === "radio") return choices.map(radio).join(" ");
  if (role === "checkbox") return `<label><input type="checkbox" ${named} ${id}> ${label}</label>`;
  const options = choices.map((choice) => `<option>${choice}</option>`).join("");
  const input = role === "combobox" ? `<select ${named} ${id}>${options}</select>` : `<input ${named} ${id}>`;
  return `<label for="${name}">${label}</label> ${input}`;
}

/** The page after that many forms have been sent. */
export function checkoutPage(sent: number, receipt: string): string {
  const stage = STAGES[sent];
  if (!stage) return page("Thank you", `${navigation()}<main><h1>Receipt ${receipt}</h1></main>`);
  const controls = stage.fields.map((field) => `<p>${control(field)}</p>`).join("");
  const form = `<form method="post" action="step">${controls}<button>${stage.button}</button></form>`;
  const lines = ["Shuttle $12.50", "Bobbin $4.00", "Reed $31.00"].map((line) => `<li>${line}</li>`).join("");
  const summary = `<aside><h2>Summary</h2><ul>${lines}</ul><p>Total $47.50</p></aside>`;
  return page(stage.title, `${navigation()}<main><h1>${stage.title}</h1>${form}${summary}</main>`);
}
