// Run by the build: the catalog as data, for thin clients and for the reference page.
import * as z from "zod";
import type { Manifest, ManifestTool, PropertySchema } from "../wire/manifest.js";
import { INSTRUCTIONS, TOOLS } from "./catalog.js";
import type { Tool } from "./define.js";
import { commonInput } from "./parse.js";

/** Keys that cost every agent tokens, and tell a model nothing that an error would not. */
const NOISE = new Set([
  "$schema",
  "minLength",
  "maxLength",
  "minimum",
  "maximum",
  "minItems",
  "maxItems",
  "propertyNames",
]);

function lean(key: string, value: unknown): unknown {
  return NOISE.has(key) || (key === "additionalProperties" && value === false) ? undefined : value;
}

function describeTool({ name, description, effect, input, cli = {} }: Tool): ManifestTool {
  const schema = z.toJSONSchema(
    input.safeExtend(name === "browser_close" ? { agent: commonInput.agent } : commonInput),
    { io: "input" },
  );
  const inputSchema = JSON.parse(JSON.stringify(schema, lean)) as ManifestTool["inputSchema"];
  const short = name.replace("browser_", "").replaceAll("_", "-");
  return {
    name,
    description,
    readOnly: effect === "read",
    inputSchema,
    cli: { names: [short, ...(cli.aliases ?? [])], positionals: cli.positionals ?? inputSchema.required ?? [] },
  };
}

export function buildManifest(): Manifest {
  return { instructions: INSTRUCTIONS, tools: TOOLS.map(describeTool) };
}

function typeOf({ type, enum: values, items, anyOf }: PropertySchema): string {
  if (anyOf) return anyOf.map(typeOf).join(", ");
  if (values) return values.map((value) => `\`${value}\``).join(", ");
  return items ? `list of ${typeOf(items)}` : (type ?? "");
}

function referenceSection(
  { name, description, inputSchema: { properties, required = [] }, cli }: ManifestTool,
  { effect }: Tool,
): string {
  const rows = Object.entries(properties)
    .filter(([key]) => !(key in commonInput))
    .map(([key, property]) => {
      const inner = Object.keys((property.items as { properties?: object } | undefined)?.properties ?? {});
      const meaning =
        property.description ?? (inner.length > 0 ? `Each with ${inner.map((part) => `\`${part}\``).join(", ")}` : "");
      return `| \`${key}\`${required.includes(key) ? " (required)" : ""} | ${typeOf(property)} | ${meaning} |`;
    });
  const usage = cli.positionals.map((key) => (required.includes(key) ? ` <${key}>` : ` [${key}]`)).join("");
  const aliases = cli.names
    .slice(1)
    .map((alias) => ` or \`${alias}\``)
    .join("");
  return [
    `## ${name}`,
    description.replace(/<\w+>/g, "`$&`"),
    `Effect class: ${typeof effect === "string" ? effect : "depends on the input"}. Short form: \`tabwarden ${cli.names[0]}${usage}\`${aliases}.`,
    ...(rows.length > 0 ? [["| argument | type | meaning |", "|---|---|---|", ...rows].join("\n")] : []),
  ].join("\n\n");
}

export function buildReference(): string {
  const introduction = `# Tools

<!-- Generated from the tool catalog by \`npm run docs\`. -->

Every tool also takes \`agent\`, a subagent's name, and every page tool takes \`tab\`. \`ref\` is accepted for \`target\`,
and \`element\` is only recorded. [results.md](results.md) explains targets and what the tools answer.`;
  return `${[introduction, ...TOOLS.map((tool) => referenceSection(describeTool(tool), tool))].join("\n\n")}\n`;
}
