// Finding a field by the label that a person sees.

import { distance } from "fastest-levenshtein";
import { nearest } from "../../core/nearest.js";
import { isVisible } from "../dom.js";
import { masked, quotesSecret, takeScreenedTree } from "../kit.js";
import { clusterOf, GROUP, grouped, groupOf, lone, pressablesIn } from "./groups.js";
import { holdField } from "./holding.js";
import { labelKey, labelOf, namesOf } from "./labels.js";
import { within } from "./looks.js";
import type { LabelMatches } from "./messages.js";
import { isInSight, openerFor } from "./reveal.js";
import { type Field, Survey } from "./survey.js";

const MAX_CANDIDATES = 10;
/** Whatever is in sight comes before what has to be revealed. */
const HIDDEN_TIER = 100;

/** The fields, then what else a label may mean: one member of a group, or several fields under one caption. */
function candidates(survey: Survey): Field[][] {
  const fields = grouped(survey);
  const faces = new Set(survey.fields.map(({ face }) => face));
  const containers = within(document.documentElement, GROUP).flatMap((group) => {
    const inner = within(group).filter((element) => faces.has(element));
    const members = inner.length > 0 ? inner : pressablesIn(group);
    return members.length > 1 ? [{ ...groupOf(members, survey), face: group }] : [];
  });
  const clusters = fields.flatMap(({ face, members }) => {
    const cluster = members.length === 0 ? clusterOf(face, survey) : [];
    return cluster[0] === face && cluster.length > 1 ? [groupOf(cluster, survey)] : [];
  });
  return [fields, fields.flatMap(({ members }) => members.map(lone)), containers, clusters];
}

export function searchLabel(label: string): LabelMatches {
  const survey = new Survey();
  takeScreenedTree();
  const wanted = labelKey(label);
  const shownLabel = (field: Field): string => masked(labelOf(field, survey));
  const kinds = quotesSecret(label) ? [] : candidates(survey);
  const hits = kinds.flatMap((fields, kind) =>
    fields.flatMap((field) => {
      const tier = namesOf(field, survey).findIndex((names) => names.some((name) => labelKey(name) === wanted));
      if (tier < 0) return [];
      const opener = isInSight(field) ? undefined : (openerFor(field.face) ?? null);
      // A guess from nearby text gives way to any label that is declared.
      return opener === null ? [] : [{ field, tier: tier * kinds.length + kind + (opener ? HIDDEN_TIER : 0) }];
    }),
  );
  const tier = Math.min(2 * HIDDEN_TIER, ...hits.map((hit) => hit.tier));
  const best = hits.filter((hit) => hit.tier === tier);
  const shown = best.length > 0 ? [] : (kinds[0] ?? []).filter(({ frame }) => isVisible(frame));
  const near = nearest(wanted, shown, { spell: shownLabel, limit: 5, tolerance: 0.5 });
  return {
    tier,
    total: best.length,
    found: best
      .slice(0, MAX_CANDIDATES)
      .map(({ field }) => ({ ...holdField(field, survey, best.length > 1), group: field.members.length > 0 })),
    near: near.map((field) => holdField(field, survey)),
    misspelt: near.some((field) => distance(wanted, labelKey(shownLabel(field))) <= Math.min(2, wanted.length / 4)),
  };
}
