import { click, save } from "./click.js";
import { fill } from "./fill.js";
import { navigate } from "./navigate.js";
import type { Row } from "./row.js";
import { snapshot } from "./snapshot.js";
import { start } from "./start.js";
import { widgets, widgetsScripted } from "./widgets.js";

export const ROWS: readonly Row[] = [navigate, click, save, fill, widgets, widgetsScripted, snapshot, start];
