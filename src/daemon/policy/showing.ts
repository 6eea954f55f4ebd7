// What a question's card shows of its page: the form's values apart from the other details, and a picture.
import { Deadline } from "../../core/deadline.js";
import { excerpt, proseLines } from "../../core/text.js";
import type { CardField } from "../../dashboard/views.js";
import { glimpse } from "../../page/glimpse.js";
import type { Exhibit } from "../../page/sight.js";
import type { Tab } from "../tabs/tab.js";

const QUALITY = 70;
const MAX_VALUE = 2000;

export class Showing {
  readonly fields: CardField[];
  readonly notes: string[];
  /** Taken while the owner is being asked, so that neither the agent nor the card waits for it. */
  readonly picture: Promise<Buffer | undefined>;
  /** True from the start, so that the card keeps its shape when the picture comes. */
  hasPicture = true;
  readonly #until = new Deadline();

  constructor(tab: Tab, { targets, fields = [] }: Exhibit, details: readonly string[]) {
    const { task, page } = tab;
    const shown = (text: string): string => proseLines(excerpt(task.redactor.apply(text), MAX_VALUE)).join("\n");
    this.fields = fields.map(({ label, value, asked }) => ({
      label: shown(label),
      value: shown(value),
      asked: asked === undefined ? undefined : shown(asked),
    }));
    const remarks = new Map(fields.map(({ line, remark }) => [line, remark]));
    this.notes = details
      .flatMap((line) => (remarks.has(line) ? (remarks.get(line) ?? []) : line))
      .map((line) => task.redactor.apply(line));
    const isAgents = (): boolean => tab.task === task && !tab.takeover;
    const taking = page && isAgents() ? glimpse(page, this.#until, QUALITY, { marked: targets }) : undefined;
    this.picture = Promise.resolve(taking).then((picture) => {
      this.hasPicture = picture !== undefined && isAgents();
      return this.hasPicture ? picture : undefined;
    });
  }

  /** Resolves without waiting for the browser. What is sent to the page afterwards finds it as it was. */
  async end(): Promise<void> {
    this.#until.abort(new Error("the question is over"));
    await this.picture;
  }
}
