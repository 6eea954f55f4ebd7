import type { VNode } from "preact";
import type { Card, CardField } from "../../dashboard/views.js";
import { useAnswer } from "../common/actions.js";
import { folderName } from "../common/format.js";
import { Still } from "../common/still.js";
import { hrefOf } from "../route.js";
import { useRight } from "../store.js";

function Values({ fields }: { fields: readonly CardField[] }): VNode {
  return (
    <table class="values">
      <caption>The form's values</caption>
      <tbody>
        {fields.map(({ label, value, asked }, index) => (
          <tr key={index} class={asked === undefined ? undefined : "differs"}>
            <th scope="row">{label}</th>
            <td>
              {value === "" ? <span class="muted">empty</span> : <bdi>{value}</bdi>}
              {asked !== undefined && (
                <span class="asked">
                  Differs: the agent asked for <bdi>{asked}</bdi>
                </span>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What is asked, where, and with which values. */
export function CardBody({ card, headingId }: { card: Card; headingId: string }): VNode {
  const { id, summary, origin, tab, project, fields, notes, hasPicture } = card;
  const picture = useAnswer("card.picture", hasPicture ? { id } : undefined);
  const mayWatch = useRight("watch");
  return (
    <div class="card-body">
      <div class="card-text">
        <h3 id={headingId}>{summary}</h3>
        <p class="facts">
          {origin && <bdi class="origin">{origin}</bdi>}
          {tab && (mayWatch ? <a href={hrefOf("tab", tab)}>Tab {tab}</a> : <span>Tab {tab}</span>)}
          <bdi title={project}>{folderName(project)}</bdi>
        </p>
        {fields.length > 0 && <Values fields={fields} />}
        {notes.map((note, index) => (
          <p key={index} class="note">
            {note}
          </p>
        ))}
      </div>
      {hasPicture && <Still answer={picture} label={`Picture of the target of ${id}`} />}
    </div>
  );
}
