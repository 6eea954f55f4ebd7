import { checkout, checkoutScripted } from "./checkout.js";
import { click, save } from "./click.js";
import { fill } from "./fill.js";
import { manual, manualScripted } from "./manual.js";
import { navigate } from "./navigate.js";
import type { Row } from "./row.js";
import { snapshot } from "./snapshot.js";
import { start } from "./start.js";
import { team, teamApart } from "./team.js";
import { widgets, widgetsScripted } from "./widgets.js";

export const ROWS: readonly Row[] = [
  navigate,
  click,
  save,
  fill,
  snapshot,
  widgets,
  widgetsScripted,
  checkout,
  checkoutScripted,
  manual,
  manualScripted,
  start,
  team,
  teamApart,
];
