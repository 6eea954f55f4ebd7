import type { VNode } from "preact";
import { useRef } from "preact/hooks";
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

/** Lines such as `amount shown: …` are gathered under their label. */
function Notes({ notes }: { notes: readonly string[] }): VNode {
  const labelled = new Map<string, string[]>();
  const plain: string[] = [];
  for (const note of notes) {
    const [, label, text = ""] = /^([a-z ]{1,20}): (.*)$/s.exec(note) ?? [];
    if (label) labelled.set(label, [...(labelled.get(label) ?? []), text]);
    else plain.push(note);
  }
  return (
    <>
      {labelled.size > 0 && (
        <dl class="notes">
          {[...labelled].map(([label, texts]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{texts.map((text, index) => [index > 0 && ", ", <bdi key={index}>{text}</bdi>])}</dd>
            </div>
          ))}
        </dl>
      )}
      {plain.map((note, index) => (
        <p key={index} class="small muted">
          {note}
        </p>
      ))}
    </>
  );
}

/** What is asked, where, and with which values. */
export function CardBody({ card, headingId }: { card: Card; headingId: string }): VNode {
  const { id, summary, origin, tab, project, fields, notes } = card;
  // A picture that could not be taken keeps its room, so that the buttons stay put.
  const hadPicture = useRef(false);
  hadPicture.current ||= card.hasPicture;
  const hasPicture = hadPicture.current;
  const picture = useAnswer("card.picture", hasPicture ? { id } : undefined);
  const mayWatch = useRight("watch", "see");
  const site = origin && summary.endsWith(` on ${origin}`) ? ` on ${origin}` : "";
  return (
    <div class="card-body">
      <div class="card-text">
        <h3 id={headingId}>
          <bdi>{summary.slice(0, summary.length - site.length)}</bdi>
          {site && <span class="site">{site}</span>}
        </h3>
        <p class="facts">
          {origin && !site && <bdi class="origin">{origin}</bdi>}
          {tab &&
            (mayWatch && card.kind !== "borrow" ? <a href={hrefOf("tab", tab)}>Tab {tab}</a> : <span>Tab {tab}</span>)}
          {project && (
            <span title={project}>
              Project <bdi>{folderName(project)}</bdi>
            </span>
          )}
        </p>
        {fields.length > 0 && <Values fields={fields} />}
        <Notes notes={notes} />
      </div>
      {hasPicture && <Still answer={picture} label={`Picture of the target of ${id}`} />}
    </div>
  );
}
