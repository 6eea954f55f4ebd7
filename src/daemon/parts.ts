import { findCommand } from "../browser/find.js";
import { Profiles } from "../browser/profiles.js";
import { StandingGrants } from "../owner/grants.js";
import { OwnerKey } from "../owner/key.js";
import { DesktopNotices, showOnDesktop } from "../owner/notify.js";
import { Policies } from "../owner/policies.js";
import { OwnerRequests } from "../owner/requests.js";
import { Secrets } from "../owner/secrets.js";
import { Redactor } from "../policy/redact.js";
import { AuditLog } from "../store/audit.js";
import { LiveConfig } from "../store/config.js";
import { Counters } from "../store/counters.js";
import type { Home } from "../store/home.js";
import { Incidents } from "../store/incidents.js";
import { moveInto } from "../store/project-files.js";
import { AllProjectRecords } from "../store/project-records.js";
import { readRelayToken } from "../store/relay-token.js";
import { remoteSettings } from "../store/remote-profiles.js";
import { Candidates } from "./borrow/candidates.js";
import { Loans } from "./borrow/loans.js";
import { CallPath } from "./call-path.js";
import { Chats } from "./chat/chats.js";
import { Dashboard } from "./dashboard/dashboard.js";
import { Troubles } from "./failures/troubles.js";
import { Guests } from "./guests/guests.js";
import { Recordings } from "./live/recordings.js";
import { Memory } from "./memory.js";
import { Login } from "./owner/login.js";
import { Pause } from "./owner/pause.js";
import { countOnToolbar } from "./panel/badge.js";
import { Panels } from "./panel/panels.js";
import { Consent } from "./policy/consent.js";
import { ProfileChoice } from "./profiles/choice.js";
import { LastTabs } from "./profiles/last-tabs.js";
import { OwnTabs } from "./profiles/own-tabs.js";
import { ledgerOf } from "./profiles/remote-ledger.js";
import { Projects } from "./projects/projects.js";
import { RemoteAgents } from "./remote/agents.js";
import { JoinedGuests } from "./remote/joined.js";
import { SharedPorts } from "./sharing/ports.js";
import { Serving } from "./sharing/serving.js";
import { Addresses } from "./tabs/addresses.js";
import { Allocator } from "./tabs/allocator.js";
import { Checkpoints } from "./tabs/checkpoints.js";
import { Leases } from "./tabs/leases.js";
import { TabQueue } from "./tabs/queue.js";
import { Reconciler } from "./tabs/reconciler.js";
import { TabRegister } from "./tabs/register.js";
import { SavedTabs } from "./tabs/saved-tabs.js";
import { Tasks } from "./tasks.js";
import { Mail } from "./team/mail.js";
import { Timeline } from "./timeline/timeline.js";

/** The composition root: one home's parts. A part that is handed `this` uses only earlier ones while it is built. */
export class Parts {
  readonly config: LiveConfig;
  readonly counters: Counters;
  readonly audit: AuditLog;
  readonly memory: Memory;

  readonly ownerKey: OwnerKey;
  readonly desktop = new DesktopNotices(showOnDesktop(findCommand));
  readonly ownerRequests: OwnerRequests;
  readonly grants: StandingGrants;
  readonly policies: Policies;
  readonly secrets: Secrets;
  readonly consent: Consent;
  readonly incidents: Incidents;
  readonly troubles: Troubles;
  readonly pause: Pause;
  readonly login: Login;
  readonly dashboard: Dashboard;
  readonly timeline: Timeline;

  readonly profiles: Profiles;
  readonly panels: Panels;
  readonly profileChoice: ProfileChoice;
  readonly lastTabs: LastTabs;
  readonly ownTabs = new OwnTabs(this);
  readonly tabs: TabRegister;
  readonly records: AllProjectRecords;
  readonly savedTabs: SavedTabs;
  readonly reconciler = new Reconciler(this);
  readonly allocator = new Allocator(this);
  readonly queue = new TabQueue(this);
  readonly leases = new Leases(this);
  readonly checkpoints = new Checkpoints(this);
  readonly addresses = new Addresses(this);
  readonly candidates = new Candidates(this);
  readonly loans: Loans;
  readonly tasks: Tasks;
  readonly projects: Projects;
  readonly recordings = new Recordings();
  readonly chats = new Chats(this);
  readonly mail = new Mail();
  readonly guests: Guests;
  readonly calls: CallPath;
  readonly remoteAgents: RemoteAgents;
  readonly joined: JoinedGuests;
  readonly serving = new Serving(this);
  readonly sharedPorts = new SharedPorts(this);

  constructor(readonly home: Home) {
    this.config = new LiveConfig(home);
    this.counters = new Counters(home);
    this.audit = new AuditLog(home);
    this.memory = new Memory(home);

    this.ownerKey = new OwnerKey(home);
    this.ownerRequests = new OwnerRequests((request, quietly) => {
      this.dashboard.refresh();
      if (quietly) return;
      this.desktop.announce(request);
      this.dashboard.showCard(request.id);
    });
    this.grants = new StandingGrants(home);
    this.policies = new Policies(home, { remembers: true, dashboardPort: () => this.dashboard.port });
    this.secrets = new Secrets(home);
    this.consent = new Consent(this);
    this.incidents = new Incidents(home);
    this.troubles = new Troubles(this);
    this.pause = new Pause(this);
    this.login = new Login(this);
    this.dashboard = new Dashboard(this);
    this.timeline = new Timeline(this);

    this.profiles = new Profiles({
      folderOf: (profile) => home.profile(profile),
      isExtensionSetUp: () => readRelayToken(home) !== undefined,
      launchSettings: () => this.config.get().browser,
      keepUnclaimedDownload: (path, name) => moveInto(home.folder("downloads"), name, path),
      remoteSettings: (profile) => remoteSettings(this.config.get(), profile),
      ledgerOf: (profile) => ledgerOf(home, profile),
      remoteChanged: () => this.dashboard.refresh(),
    });
    this.panels = new Panels(this);
    countOnToolbar(this);
    this.profileChoice = new ProfileChoice(this);
    this.lastTabs = new LastTabs(this);
    this.tabs = new TabRegister(this);
    this.records = new AllProjectRecords(home);
    this.savedTabs = new SavedTabs(this);
    this.loans = new Loans(this);
    this.tasks = new Tasks({
      nextRequestId: () => this.nextRequestId(),
      newRedactor: () => new Redactor(this.secrets.masked),
      graceMs: () => this.config.lastGood.task_grace,
      holdsTabs: (task) => this.tabs.of(task).length > 0,
      started: (task) => {
        this.savedTabs.inherit(task);
        this.loans.inherit(task);
      },
      ended: (task, ending) => this.leases.endTask(task, ending),
    });
    this.projects = new Projects(this);
    this.guests = new Guests(this);
    this.calls = new CallPath(this);
    this.remoteAgents = new RemoteAgents(this);
    this.joined = new JoinedGuests(this);
  }

  nextRequestId(): string {
    return `r${this.counters.next("request")}`;
  }
}
