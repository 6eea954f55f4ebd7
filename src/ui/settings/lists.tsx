// The settings that are lists, to be read and pruned.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { useAnswer } from "../common/actions.js";
import { dateAndTime, folderName } from "../common/format.js";
import { ConfirmButton, Modal } from "../common/modal.js";
import { Empty, Problem } from "../common/parts.js";
import { link, version } from "../store.js";
import { change, type SettingsProps } from "./change.js";

function Row({ name, lines, children }: { name: string; lines: string[]; children: ComponentChildren }): VNode {
  return (
    <li>
      <div class="grow">
        <p class="name">{name}</p>
        {lines.filter(Boolean).map((line) => (
          <p key={line} class="small muted">
            {line}
          </p>
        ))}
      </div>
      <div class="buttons">{children}</div>
    </li>
  );
}

export function Grants({ settings: { grants } }: SettingsProps): VNode {
  if (grants.length === 0) return <Empty title="No standing grants">“Approve always” on a request makes one.</Empty>;
  return (
    <ul class="panel rows">
      {grants.map(({ id, project, kind, subject, grantedAt }) => (
        <Row
          key={id}
          name={`${kind} ${subject}${kind === "pay" ? ", any amount" : ""}`}
          lines={[`In ${folderName(project)}, since ${dateAndTime(grantedAt)}`]}
        >
          <button type="button" onClick={() => change("grant.revoke", { id }, "Revoked. Agents will ask again.")}>
            Revoke
          </button>
        </Row>
      ))}
    </ul>
  );
}

export function Playbooks({ settings: { playbooks } }: SettingsProps): VNode {
  const [shown, setShown] = useState<string>();
  const { data, problem } = useAnswer("playbook.read", shown === undefined ? undefined : { name: shown });
  if (playbooks.length === 0)
    return <Empty title="No playbooks">Ask an agent to save a form that it has filled in as a playbook.</Empty>;
  return (
    <>
      <ul class="panel rows">
        {playbooks.map(({ name, summary }) => (
          <Row key={name} name={name} lines={[summary]}>
            <button type="button" aria-label={`View ${name}`} onClick={() => setShown(name)}>
              View
            </button>
            <ConfirmButton
              verb="Remove"
              subject={name}
              consequence="Its file is deleted."
              onConfirm={() => change("playbook.remove", { name }, `Removed ${name}.`)}
            />
          </Row>
        ))}
      </ul>
      {shown !== undefined && (
        <Modal title={shown} wide onClose={() => setShown(undefined)}>
          <Problem>{problem}</Problem>
          <p class="small muted">{data?.path}</p>
          <pre>{data?.text}</pre>
        </Modal>
      )}
    </>
  );
}

export function Runs({ settings: { runs } }: SettingsProps): VNode {
  if (runs.length === 0)
    return <Empty title="No saved runs">An agent can save its goal, what is done and what comes next.</Empty>;
  const listed = (label: string, items: string[]): string => (items.length > 0 ? `${label}: ${items.join("; ")}` : "");
  return (
    <ul class="panel rows">
      {runs.map(({ project, name, goal, done, next, savedAt }) => (
        <Row
          key={`${project} ${name}`}
          name={name}
          lines={[
            goal,
            listed("Done", done),
            listed("Next", next),
            `In ${folderName(project)}${savedAt ? `, saved ${dateAndTime(savedAt)}` : ""}`,
          ]}
        >
          <ConfirmButton
            verb="Remove"
            subject={name}
            consequence="No agent can go on with it afterwards."
            onConfirm={() => change("run.remove", { project, name }, `Removed ${name}.`)}
          />
        </Row>
      ))}
    </ul>
  );
}

export function Secrets({ settings: { secrets } }: SettingsProps): VNode {
  if (secrets.length === 0)
    return (
      <Empty title="No secrets">
        Add one in a terminal, with <code>tabwarden secret set</code>.
      </Empty>
    );
  return (
    <ul class="panel rows">
      {secrets.map(({ name, kind, domains, store }) => (
        <Row key={name} name={name} lines={[[kind, domains.join(", "), store].filter(Boolean).join(" · ")]}>
          <ConfirmButton
            verb="Remove"
            subject={name}
            consequence="Its value is deleted, and cannot be brought back."
            onConfirm={() => change("secret.remove", { name }, `Removed ${name}.`)}
          />
        </Row>
      ))}
    </ul>
  );
}

export function Session(): VNode {
  // The socket closes before an answer can come.
  const signOut = (): unknown => link.ask("session.end", {}).catch(() => undefined);
  return (
    <ul class="panel rows">
      <Row name={`tabwarden ${version.value}`} lines={["To come back after signing out, run tabwarden dashboard."]}>
        <button type="button" onClick={signOut}>
          Sign out
        </button>
      </Row>
    </ul>
  );
}
