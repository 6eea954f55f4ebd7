import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../core/text.js";
import type { ProfileView } from "../../dashboard/views.js";
import { Modal } from "../common/modal.js";
import { Chip, Field, Form } from "../common/parts.js";
import { go } from "../route.js";
import { change, type SettingsProps } from "./change.js";

function OpenTab({ name, onClose }: { name: string; onClose(): void }): VNode {
  const [url, setUrl] = useState("");
  async function open(): Promise<void> {
    onClose();
    const opened = await change("profile.open", { name, url: url.trim() || undefined });
    if (opened) go("tab", opened.result.tab);
  }
  return (
    <Modal title={`Open a tab in ${name}`} onClose={onClose}>
      <p class="muted">The tab is your own, and no agent sees it. Logins made there stay in the profile.</p>
      <Form class="form-row" onSubmit={open}>
        <Field label="Address" placeholder="example.com" value={url} onInput={setUrl} />
        <button type="submit" class="primary">
          Open
        </button>
      </Form>
    </Modal>
  );
}

function Profile({ profile: { name, running, picked, openTabs, lastTabs } }: { profile: ProfileView }): VNode {
  const [isOpening, setOpening] = useState(false);
  async function reopen(): Promise<void> {
    if (await change("profile.reopen", { name })) go("overview");
  }
  return (
    <li>
      <div class="grow">
        <p class="line">
          <bdi class="name">{name}</bdi>
          {picked && <Chip tone="good">agents use this</Chip>}
        </p>
        <p class="small muted">{running ? `Running, with ${count(openTabs, "tab")}` : "Not running"}</p>
      </div>
      <div class="buttons">
        {!picked && (
          <button type="button" onClick={() => change("profile.pick", { name }, `Agents now get ${name}.`)}>
            Pick for agents
          </button>
        )}
        {lastTabs.length > 0 && (
          <button type="button" title={lastTabs.join("\n")} onClick={reopen}>
            Reopen last tabs ({lastTabs.length})
          </button>
        )}
        <button type="button" onClick={() => setOpening(true)}>
          Open a tab
        </button>
      </div>
      {isOpening && <OpenTab name={name} onClose={() => setOpening(false)} />}
    </li>
  );
}

export function Profiles({ settings }: SettingsProps): VNode {
  const [name, setName] = useState("");
  async function create(): Promise<void> {
    if (await change("profile.create", { name }, `Created ${name}.`)) setName("");
  }
  return (
    <div class="panel">
      <ul class="rows">
        {settings.profiles.map((profile) => (
          <Profile key={profile.name} profile={profile} />
        ))}
      </ul>
      <Form class="form-row panel-foot" onSubmit={create}>
        <Field label="New profile's name" placeholder="work" required value={name} onInput={setName} />
        <button type="submit">Create profile</button>
      </Form>
    </div>
  );
}
