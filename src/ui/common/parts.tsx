// The small pieces that every view is made of.
import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { ago, dateAndTime } from "./format.js";
import { useTicks } from "./hooks.js";
import { Icon, type IconName } from "./icons.js";

export type Tone = "plain" | "good" | "warn" | "bad" | "info";

interface Parent {
  children?: ComponentChildren;
}

const HUES = 6;

export function Section({ title, aside, children }: Parent & { title: string; aside?: ComponentChildren }): VNode {
  const id = useId();
  return (
    <section class="section" aria-labelledby={id}>
      <div class="section-head">
        <h2 id={id}>{title}</h2>
        {aside && <div class="section-aside">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

export function Chip({ tone = "plain", children }: Parent & { tone?: Tone }): VNode {
  return <span class={`chip ${tone}`}>{children}</span>;
}

export function Empty({ icon, title, children }: Parent & { icon?: IconName; title: string }): VNode {
  return (
    <div class="empty">
      {icon && <Icon name={icon} />}
      <p class="empty-title">{title}</p>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Problem({ children }: Parent): VNode | null {
  return children ? (
    <p class="problem" role="alert">
      {children}
    </p>
  ) : null;
}

/** The class for a name's colour, which is the same everywhere. */
export function hueOf(name: string): string {
  return `hue-${[...name].reduce((sum, letter) => (sum * 33 + letter.charCodeAt(0)) % 9973, 0) % HUES}`;
}

export function Avatar({ name }: { name: string }): VNode {
  return <span class={`avatar ${hueOf(name)}`} aria-hidden="true" data-letter={[...name][0]} />;
}

export function Ago({ time }: { time: string }): VNode {
  useTicks(20_000);
  return (
    <time dateTime={time} title={dateAndTime(time)}>
      {ago(time)}
    </time>
  );
}

export function Form({ onSubmit, children, ...rest }: Parent & { class?: string; onSubmit(): unknown }): VNode {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput(value: string): void;
  placeholder?: string;
  required?: boolean;
  maxLength?: number;
}

export function Field({ label, onInput, ...rest }: FieldProps): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        {...rest}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </label>
  );
}
