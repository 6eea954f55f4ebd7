import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { foldName } from "../../core/names.js";
import { say } from "../common/actions.js";
import { ConfirmButton } from "../common/modal.js";
import { Field, Form } from "../common/parts.js";
import { change, type SettingsProps } from "./change.js";

function Fact({ name, value }: { name: string; value: string }): VNode {
  const [draft, setDraft] = useState<string>();
  async function save(): Promise<void> {
    if (await change("fact.set", { name, value: draft ?? value }, `Saved ${name}.`)) setDraft(undefined);
  }
  if (draft !== undefined)
    return (
      <li>
        <Form class="form-row grow" onSubmit={save}>
          <label class="field">
            <span>Value of {name}</span>
            <textarea
              ref={focus}
              rows={draft.split("\n").length}
              value={draft}
              onInput={(event) => setDraft(event.currentTarget.value)}
            />
          </label>
          <button type="submit" class="primary">
            Save
          </button>
          <button type="button" onClick={() => setDraft(undefined)}>
            Cancel
          </button>
        </Form>
      </li>
    );
  return (
    <li>
      <div class="grow">
        <p class="name">{name}</p>
        <p class="muted">{value}</p>
      </div>
      <div class="buttons">
        <button type="button" aria-label={`Edit ${name}`} onClick={() => setDraft(value)}>
          Edit
        </button>
        <ConfirmButton
          verb="Remove"
          subject={name}
          consequence="A playbook that uses this fact will stop at it."
          onConfirm={() => change("fact.remove", { name }, `Removed ${name}.`)}
        />
      </div>
    </li>
  );
}

function focus(field: HTMLElement | null): void {
  field?.focus();
}

export function Facts({ settings: { facts } }: SettingsProps): VNode {
  const [name, setName] = useState("");
  const [value, setValue] = useState("");
  async function add(): Promise<void> {
    const taken = facts.find((fact) => foldName(fact.name) === foldName(name));
    if (taken) return say(`There is a fact named ${taken.name} already. Edit it above, or choose another name.`, true);
    if (!(await change("fact.set", { name, value }, `Saved ${name}.`))) return;
    setName("");
    setValue("");
  }
  return (
    <div class="panel">
      {facts.length === 0 ? (
        <p class="padded muted">
          No facts yet. An agent fills one in by typing <code>{"{{fact:NAME}}"}</code>.
        </p>
      ) : (
        <ul class="rows">
          {facts.map((fact) => (
            <Fact key={fact.name} {...fact} />
          ))}
        </ul>
      )}
      <Form class="form-row panel-foot" onSubmit={add}>
        <Field label="Fact's name" placeholder="city" required value={name} onInput={setName} />
        <Field label="Value" placeholder="Bristol" required maxLength={4000} value={value} onInput={setValue} />
        <button type="submit">Add fact</button>
      </Form>
    </div>
  );
}
