// The Settings view: what it shows, and what can be changed there.
import { existsSync } from "node:fs";
import type { ActionName } from "../../dashboard/table.js";
import type { Handlers } from "../../dashboard/viewer.js";
import type { ProfileView, Settings } from "../../dashboard/views.js";
import { playbookLine, playbookText } from "../../flows/playbooks.js";
import { SavedRuns } from "../../flows/saved-runs.js";
import { homePolicy, projectPolicyFiles, saveHomePolicy } from "../../owner/policy-editing.js";
import { knownProjects } from "../../store/project-run.js";
import { audited } from "../audit.js";
import { remarks } from "../commands/policy.js";
import { runForDashboard } from "../commands/table.js";
import type { Parts } from "../parts.js";

type Subject = "settings" | "profile" | "policy" | "grant" | "fact" | "playbook" | "run" | "secret";

function profileViews({ profileChoice, profiles, tabs, lastTabs }: Parts): ProfileView[] {
  const { picked } = profileChoice;
  return profileChoice.names().map((name) => ({
    name,
    running: profiles.running().some(([profile]) => profile === name),
    picked: name === picked,
    openTabs: [...tabs.all(), ...tabs.owners()].filter(({ profile }) => profile === name).length,
    lastTabs: lastTabs.of(name),
  }));
}

function runViews({ home }: Parts, project: string): Settings["runs"] {
  return new SavedRuns(home, project).list().map(({ name, run, line }) => {
    const { goal = line, done = [], next = [], savedAt = null } = run ?? {};
    return { project, name, goal, done, next, savedAt };
  });
}

function settingsOf(parts: Parts): Settings {
  const { home, policies, grants, memory, secrets } = parts;
  const projects = knownProjects(home).filter((root) => existsSync(root));
  return {
    profiles: profileViews(parts),
    policy: homePolicy(home),
    projectPolicies: projects
      .map((project) => ({ project, files: projectPolicyFiles(project), remarks: remarks(policies.report(project)) }))
      .filter(({ files, remarks }) => files.length + remarks.length > 0),
    grants: [...grants.list()],
    facts: memory.facts.list(),
    playbooks: memory.playbooks
      .list()
      .map((entry) => ({ name: entry.name, summary: playbookLine(entry).slice(`${entry.name}: `.length) })),
    runs: projects.flatMap((project) => runViews(parts, project)),
    secrets: secrets.list(),
  };
}

export function settingsHandlers(parts: Parts): Pick<Handlers, Extract<ActionName, `${Subject}.${string}`>> {
  const { home, memory, profileChoice, ownTabs, lastTabs } = parts;
  return {
    "settings.read": () => settingsOf(parts),

    "profile.create": (input) => audited(parts, "profile create", input, () => profileChoice.create(input.name)),
    "profile.pick": (input) => audited(parts, "profile pick", input, () => profileChoice.pick(input.name)),
    "profile.open": ({ name, url }) =>
      audited(parts, "profile open", { name }, async () => ({ tab: await ownTabs.open(name, url) })),
    "profile.reopen": ({ name }) =>
      audited(parts, "profile reopen", { name }, async () => ({ tabs: await ownTabs.reopen(name, lastTabs.of(name)) })),

    "policy.save": ({ text, was }) => audited(parts, "policy save", {}, () => saveHomePolicy(home, text, was)),
    "policy.check": async ({ url, project }) => {
      const { verdict, rule } = Object(await runForDashboard(parts, "policy check", { url }, project));
      return { verdict, rule };
    },
    "grant.revoke": (input) => runForDashboard(parts, "grants revoke", input),

    "fact.set": (input) => runForDashboard(parts, "fact set", input),
    "fact.remove": (input) => runForDashboard(parts, "fact remove", input),
    "playbook.read": ({ name }) => ({
      path: memory.playbooks.files.path(name),
      text: playbookText(memory.playbooks.read(name)),
    }),
    "playbook.remove": (input) => runForDashboard(parts, "playbook remove", input),
    "run.remove": ({ project, name }) =>
      audited(parts, "run remove", { name }, () => new SavedRuns(home, project).remove(name)),
    "secret.remove": (input) => runForDashboard(parts, "secret remove", input),
  };
}
