import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Result } from "../../dashboard/table.js";
import type { GuestRole, Overview, TabView } from "../../dashboard/views.js";
import { problemOf, say } from "../common/actions.js";
import { dateAndTime, folderName, titleOf } from "../common/format.js";
import { Modal } from "../common/modal.js";
import { Field, Form, Problem } from "../common/parts.js";
import { link } from "../store.js";

const ROLES: Record<GuestRole, string> = {
  watch: "Watch: sees the shared tabs",
  drive: "Drive: also clicks and types, under your rules",
  approve: "Approve: watches, and answers their requests",
};

/** No policy applies in a tab that the owner opened, so no guest drives one. */
export function shareable(home: Overview, { role, project }: { role: GuestRole; project: string }): TabView[] {
  return home.tabs.filter((tab) => (tab.isOwners ? role !== "drive" : tab.project === project));
}

export function TabChoice({ tab, checked, onChange }: { tab: TabView; checked: boolean; onChange(): void }): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={checked} onChange={onChange} />
      <span class="clipped">
        <span class="muted">{tab.id}</span> <bdi>{titleOf(tab)}</bdi>
      </span>
    </label>
  );
}

function Copyable({ label, value }: { label: string; value: string }): VNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(value).then(
      () => say("Copied."),
      () => say("It could not be copied. Select it, and copy it yourself.", true),
    );
  return (
    <div class="form-row">
      <label class="field">
        <span>{label}</span>
        <input type="text" readOnly value={value} onFocus={(event) => event.currentTarget.select()} />
      </label>
      <button type="button" aria-label={`Copy the ${label.toLowerCase()}`} onClick={copy}>
        Copy
      </button>
    </div>
  );
}

function Made({ made: { url, code, expiresAt } }: { made: Result<"guests.invite"> }): VNode {
  return (
    <div class="stack">
      <Copyable label="Link" value={url} />
      <Copyable label="Code for tabwarden join" value={code} />
      <p class="small muted">
        Send one of them. It works once, until {dateAndTime(expiresAt)}, and is not shown again. You are asked before
        the guest sees anything.
      </p>
      {new URL(url).hostname === "127.0.0.1" && (
        <p class="small muted">
          It leads to this machine's loopback. For a guest on another machine, first run <code>tabwarden serve</code>.
        </p>
      )}
    </div>
  );
}

export function Invite({ home, onClose }: { home: Overview; onClose(): void }): VNode {
  const projects = [...new Set([...home.projects.map(({ root }) => root), ...home.tabs.map(({ project }) => project)])];
  const [role, setRole] = useState<GuestRole>("watch");
  const [picked, setProject] = useState<string>();
  const [name, setName] = useState("");
  const [chosen, setChosen] = useState<string[]>([]);
  const [allTabs, setAllTabs] = useState(false);
  const [made, setMade] = useState<Result<"guests.invite">>();
  const [problem, setProblem] = useState<string>();
  const project = picked ?? projects[0] ?? "";
  const tabs = shareable(home, { role, project });
  const toggle = (id: string): void =>
    setChosen(chosen.includes(id) ? chosen.filter((one) => one !== id) : [...chosen, id]);
  function invite(): void {
    const tab = allTabs ? [] : tabs.map(({ id }) => id).filter((id) => chosen.includes(id));
    link
      .ask("guests.invite", { role, project, tab, allTabs, name: name.trim() || undefined })
      .then(setMade, (error) => setProblem(problemOf(error)));
  }
  return (
    <Modal title="Invite a guest" onClose={onClose}>
      {made && <Made made={made} />}
      {!made && projects.length === 0 && (
        <p class="muted">There is nothing to share yet. Invite a guest once a tab is open.</p>
      )}
      {!made && projects.length > 0 && (
        <Form class="stack invite" onSubmit={invite}>
          <label class="field">
            <span>Role</span>
            <select value={role} onChange={(event) => setRole(event.currentTarget.value as GuestRole)}>
              {Object.entries(ROLES).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          </label>
          {projects.length > 1 && (
            <label class="field">
              <span>Project</span>
              <select value={project} onChange={(event) => setProject(event.currentTarget.value)}>
                {projects.map((root) => (
                  <option key={root} value={root} title={root}>
                    {folderName(root)}
                  </option>
                ))}
              </select>
            </label>
          )}
          <Field label="Name" placeholder="The guest chooses one" maxLength={32} value={name} onInput={setName} />
          <fieldset class="tab-choices">
            <legend>Tabs</legend>
            <label class="check">
              <input type="checkbox" checked={allTabs} onChange={() => setAllTabs(!allTabs)} />
              Every tab that the project's agents open
            </label>
            {!allTabs &&
              tabs.map((tab) => (
                <TabChoice key={tab.id} tab={tab} checked={chosen.includes(tab.id)} onChange={() => toggle(tab.id)} />
              ))}
          </fieldset>
          <Problem>{problem}</Problem>
          <div class="buttons end">
            <button type="submit" class="primary">
              Make the link
            </button>
          </div>
        </Form>
      )}
    </Modal>
  );
}
