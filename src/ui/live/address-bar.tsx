import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { TabView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { IconButton } from "../common/icons.js";
import { Form } from "../common/parts.js";

interface Props {
  tab: Pick<TabView, "id" | "url" | "loading">;
  mayDrive: boolean;
  /** Called once an address has been entered. */
  onGone(): void;
}

export function AddressBar({ tab, mayDrive, onGone }: Props): VNode {
  const [draft, setDraft] = useState<string>();
  const step = (go: "back" | "forward" | "reload") => () => act("tab.history", { tab: tab.id, go });

  async function navigate(): Promise<void> {
    const url = (draft ?? tab.url).trim();
    if (!url || !mayDrive) return;
    onGone();
    setDraft(url);
    // A refused address stays, to be corrected.
    if (await act("tab.navigate", { tab: tab.id, url })) setDraft((now) => (now === url ? undefined : now));
  }

  return (
    <Form class={tab.loading ? "address-bar loading" : "address-bar"} onSubmit={navigate}>
      {mayDrive && (
        <>
          <IconButton icon="back" label="Back" onClick={step("back")} />
          <IconButton icon="forward" label="Forward" onClick={step("forward")} />
          <IconButton icon="reload" label="Reload" onClick={step("reload")} />
        </>
      )}
      <input
        type="text"
        readOnly={!mayDrive}
        inputMode="url"
        enterkeyhint="go"
        aria-label="Address"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={draft ?? tab.url}
        onFocus={(event) => event.currentTarget.select()}
        onBlur={() => setDraft(undefined)}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && setDraft(undefined)}
      />
    </Form>
  );
}
