import type { VNode } from "preact";
import type { Overview } from "../../dashboard/views.js";
import { Requests } from "../requests/requests.js";
import { Activity } from "./activity.js";
import { Agents } from "./agents.js";
import { Borrowed } from "./borrowed.js";
import { Guests } from "./guests.js";
import { Messages } from "./messages.js";
import { Projects } from "./projects.js";
import { Tabs } from "./tabs.js";

export function OverviewView({ home }: { home: Overview }): VNode {
  return (
    <div class="overview">
      <h1 class="unseen">Overview</h1>
      <div class="column">
        <Requests />
        <Tabs home={home} />
      </div>
      <div class="column side">
        <Borrowed home={home} />
        <Agents home={home} />
        <Projects projects={home.projects} />
        <Guests home={home} />
        <Messages agents={home.agents} guests={home.guests} />
      </div>
      <Activity />
    </div>
  );
}
