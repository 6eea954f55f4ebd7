import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { TabView } from "../../dashboard/views.js";
import { Icon } from "../common/icons.js";
import { useRight } from "../store.js";
import { AddressBar } from "./address-bar.js";
import { passKeyboard } from "./keyboard.js";
import { LivePicture, type Viewport } from "./live-picture.js";
import { PageDialog } from "./page-dialog.js";
import { passPointer } from "./pointer.js";
import { Sender } from "./sender.js";

const USUAL_RATIO = 5 / 3;

interface Props {
  tab: Pick<TabView, "id" | "url" | "loading" | "dialog">;
  /** An agent may be using its pointer there. */
  isAgents: boolean;
  /** What lies over the picture. */
  children?: ComponentChildren;
}

/** One tab as a small browser: its address bar, its picture, and the viewer's input. */
export function Stage({ tab, isAgents, children }: Props): VNode {
  const surface = useRef<HTMLDivElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const hint = useRef<HTMLParagraphElement>(null);
  const hintId = useId();
  const sender = useMemo(() => new Sender(tab.id), [tab.id]);
  const [viewport, setViewport] = useState<Viewport>();
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const mayDrive = useRight("drive", "steer");
  const wantsHover = useRef(false);
  wantsHover.current = hasKeyboard || !isAgents;
  const takeKeyboard = (): void => keys.current?.focus({ preventScroll: true });

  useLayoutEffect(() => {
    const stop = new AbortController();
    if (keys.current) passKeyboard(keys.current, sender, () => hint.current?.focus(), stop.signal);
    return () => stop.abort();
  }, [sender, mayDrive]);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const element = surface.current;
    if (element && viewport && mayDrive)
      passPointer({ element, viewport, sender, takeKeyboard, wantsHover: () => wantsHover.current }, stop.signal);
    return () => stop.abort();
  }, [sender, viewport?.width, viewport?.height, mayDrive]);

  return (
    <div class={hasKeyboard ? "stage typing" : "stage"}>
      <AddressBar tab={tab} mayDrive={mayDrive} onGone={takeKeyboard} />
      <div class="stage-floor">
        <div
          class="surface"
          ref={surface}
          style={{ "--ratio": viewport ? viewport.width / viewport.height : USUAL_RATIO }}
        >
          <LivePicture tab={tab.id} size="full" onViewport={setViewport} />
          {children}
        </div>
        {mayDrive && (
          <textarea
            ref={keys}
            class="keys"
            aria-label="Type in the page"
            aria-describedby={hintId}
            autocomplete="off"
            autocapitalize="off"
            autocorrect="off"
            spellcheck={false}
            onFocus={() => setHasKeyboard(true)}
            onBlur={() => setHasKeyboard(false)}
          />
        )}
        {tab.dialog && (
          <PageDialog
            key={JSON.stringify(tab.dialog)}
            tab={tab.id}
            dialog={tab.dialog}
            mayAnswer={mayDrive}
            onAnswer={takeKeyboard}
          />
        )}
      </div>
      {mayDrive && (
        <div class="stage-foot">
          <p id={hintId} ref={hint} tabIndex={-1}>
            <span class="for-mouse">
              {hasKeyboard ? "Your keys go to the page." : "Click the picture to use the page."} Press <kbd>Esc</kbd>{" "}
              twice to leave it.
            </span>
            <span class="for-touch">Tap to click, drag to scroll, pinch to zoom. Hold first to drag something.</span>
          </p>
          <button type="button" class="for-touch" onClick={takeKeyboard}>
            <Icon name="keyboard" />
            Keyboard
          </button>
        </div>
      )}
    </div>
  );
}
