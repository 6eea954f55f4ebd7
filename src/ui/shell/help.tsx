import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../common/icons.js";
import { Modal } from "../common/modal.js";
import { shortcutsSwitch, useShortcuts } from "../common/shortcuts.js";

const SHORTCUTS = [
  ["A", "Approve once, hand back, or dismiss"],
  ["T", "Approve for this task"],
  ["Shift+A", "Approve always"],
  ["D", "Deny"],
  ["N", "Write a note; Enter then denies with it"],
  ["O", "Open the request's tab"],
  ["J", "Next request"],
  ["K", "Previous request"],
  ["R", "Go to the waiting requests"],
  ["Shift+P", "Pause all agents"],
  ["Esc Esc", "Take the keyboard back from a live view"],
  ["?", "Show this list"],
];

export function Help(): VNode {
  const [isOpen, setOpen] = useState(false);
  const isOn = shortcutsSwitch.use() === "on";
  useShortcuts({ "?": () => setOpen(true) });
  return (
    <>
      <IconButton icon="help" label="Keyboard shortcuts" onClick={() => setOpen(true)} />
      {isOpen && (
        <Modal title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <p class="muted">They answer the outlined request, once it has stood still for a moment.</p>
          <dl class="pairs">
            {SHORTCUTS.map(([key, does]) => [
              <dt key={key}>
                <kbd>{key}</kbd>
              </dt>,
              <dd key={does}>{does}</dd>,
            ])}
          </dl>
          <label class="check">
            <input type="checkbox" checked={isOn} onChange={() => shortcutsSwitch.set(isOn ? "off" : "on")} />
            Use single-key shortcuts
          </label>
        </Modal>
      )}
    </>
  );
}
