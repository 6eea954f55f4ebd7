import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useAnswer } from "../common/actions.js";
import { useTicks } from "../common/hooks.js";
import { Problem } from "../common/parts.js";
import { go, hrefOf, type Place } from "../route.js";
import { revision, type SettingsProps } from "./change.js";
import { Facts } from "./facts.js";
import { Grants, Playbooks, Runs, Secrets, Session } from "./lists.js";
import { Profiles } from "./profiles.js";
import { Rules } from "./rules.js";

const REFRESH_MS = 5000;

const SECTIONS: { id: string; title: string; about: string; Body(props: SettingsProps): VNode }[] = [
  { id: "profiles", title: "Profiles", about: "Each profile is a browser with its own logins.", Body: Profiles },
  { id: "rules", title: "Rules", about: "Where agents may go, and what needs your yes.", Body: Rules },
  { id: "grants", title: "Standing grants", about: "What you have approved for always.", Body: Grants },
  { id: "facts", title: "Facts", about: "Values that agents may read and fill in, such as your address.", Body: Facts },
  { id: "playbooks", title: "Playbooks", about: "Recorded steps that replay with no model.", Body: Playbooks },
  { id: "runs", title: "Saved runs", about: "Progress that an agent saved, to go on with later.", Body: Runs },
  {
    id: "secrets",
    title: "Secrets",
    about: "Agents can type them, but never read them. Nor can this page.",
    Body: Secrets,
  },
  {
    id: "session",
    title: "This browser",
    about: "It stays signed in to the dashboard until you sign out.",
    Body: Session,
  },
];

export function SettingsView({ here }: { here: Place }): VNode {
  const { data: settings, problem } = useAnswer("settings.read", {}, revision.use() + useTicks(REFRESH_MS));
  useEffect(() => {
    const heading = document.getElementById(`settings-${here.id}`);
    heading?.focus({ preventScroll: true });
    heading?.scrollIntoView();
  }, [here, settings !== undefined]);
  return (
    <div class="settings">
      <h1>Settings</h1>
      <nav aria-label="Sections">
        {SECTIONS.map(({ id, title }) => (
          <a key={id} href={hrefOf("settings", id)} aria-current={id === here.id} onClick={() => go("settings", id)}>
            {title}
          </a>
        ))}
      </nav>
      <div class="column">
        <Problem>{problem}</Problem>
        {SECTIONS.map(
          ({ id, title, about, Body }) =>
            settings && (
              <section key={id} class="stack" aria-labelledby={`settings-${id}`}>
                <div>
                  <h2 id={`settings-${id}`} tabIndex={-1}>
                    {title}
                  </h2>
                  <p class="muted">{about}</p>
                </div>
                <Body settings={settings} />
              </section>
            ),
        )}
      </div>
    </div>
  );
}
