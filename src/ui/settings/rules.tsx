import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Result } from "../../dashboard/table.js";
import type { Settings } from "../../dashboard/views.js";
import { act, problemOf, say } from "../common/actions.js";
import { Cell } from "../common/cell.js";
import { folderName } from "../common/format.js";
import { Chip, Field, Form, Problem } from "../common/parts.js";
import { link } from "../store.js";
import { revision, type SettingsProps } from "./change.js";

const EXAMPLE = "# For example:\nallow: [example.com]\ndeny: [ads.example.com]";
const TONES = { allow: "good", ask: "warn", deny: "bad" } as const;

/** Outlives the view, so that answering a request loses no edit. */
const edit = new Cell<{ text: string; was: string } | undefined>(undefined);

function Editor({ policy }: { policy: Settings["policy"] }): VNode {
  const draft = edit.use();
  const [refusal, setRefusal] = useState<string>();
  const { text, was } = draft ?? { text: policy.text, was: policy.text };
  const discard = (): void => {
    edit.set(undefined);
    setRefusal(undefined);
  };
  async function save(): Promise<void> {
    try {
      await link.ask("policy.save", { text, was });
      say("The rules are saved, and apply now.");
      setRefusal(undefined);
      edit.set({ text: edit.value?.text ?? text, was: text });
    } catch (error) {
      setRefusal(problemOf(error));
    }
    revision.set(revision.value + 1);
  }
  useEffect(() => {
    if (draft?.text === policy.text) discard();
  }, [draft, policy.text]);
  return (
    <Form class="padded stack" onSubmit={save}>
      <label class="field">
        <span title={policy.path}>policy.yaml</span>
        <textarea
          class="code"
          rows={Math.min(Math.max(text.split("\n").length + 1, 6), 24)}
          spellcheck={false}
          autocapitalize="off"
          placeholder={EXAMPLE}
          value={text}
          onInput={(event) => edit.set({ text: event.currentTarget.value, was })}
        />
      </label>
      <Problem>{refusal ?? policy.problem}</Problem>
      <div class="buttons">
        <button type="submit" class="primary" disabled={text === was}>
          Save rules
        </button>
        {text !== policy.text && (
          <button type="button" onClick={discard}>
            Discard changes
          </button>
        )}
      </div>
    </Form>
  );
}

function Check({ projects }: { projects: string[] }): VNode {
  const [url, setUrl] = useState("");
  const [project, setProject] = useState("");
  const isEdited = edit.use() !== undefined;
  const [found, setFound] = useState<Result<"policy.check">>();
  const check = async (): Promise<void> =>
    setFound((await act("policy.check", { url: url.trim(), project: project || undefined }))?.result);
  const retype = (text: string): void => {
    setUrl(text);
    setFound(undefined);
  };
  return (
    <div class="panel-foot">
      <Form class="form-row" onSubmit={check}>
        <Field label="Check an address" placeholder="https://example.com" required value={url} onInput={retype} />
        {projects.length > 0 && (
          <select aria-label="Whose rules" value={project} onChange={(event) => setProject(event.currentTarget.value)}>
            <option value="">These rules alone</option>
            {projects.map((root) => (
              <option key={root} value={root}>
                With {folderName(root)}
              </option>
            ))}
          </select>
        )}
        <button type="submit">Check</button>
      </Form>
      <p class="verdict" role="status">
        {found && (
          <>
            <Chip tone={TONES[found.verdict]}>{found.verdict}</Chip> {found.rule}
            {isEdited && " (by the saved rules, without your changes above)"}
          </>
        )}
      </p>
    </div>
  );
}

export function Rules({ settings: { policy, projectPolicies } }: SettingsProps): VNode {
  const adding = projectPolicies.filter(({ files, remarks }) => files.length + remarks.length > 0);
  return (
    <>
      <div class="panel">
        <Editor policy={policy} />
        <Check projects={adding.map(({ project }) => project)} />
      </div>
      {adding.map(({ project, files, remarks }) => (
        <div key={project} class="panel padded stack">
          <h3 title={project}>What {folderName(project)} adds</h3>
          {remarks.map((remark) => (
            <p key={remark} class="notice">
              {remark}
            </p>
          ))}
          {files.map(({ path, text }) => (
            <details key={path}>
              <summary>{path}</summary>
              <pre>{text}</pre>
            </details>
          ))}
        </div>
      ))}
    </>
  );
}
