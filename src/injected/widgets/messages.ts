// What the widget script and the daemon say to each other. Only types live here.
import type { Line } from "../protocol.js";

export interface ReviewedField {
  line: Line;
  label: string;
  value: string;
  masked: boolean;
  required: boolean;
  empty: boolean;
  message?: string;
  /** The page marks it as invalid. */
  flagged: boolean;
  /** Its elements that have refs, each with what a fill aimed at it would read back. */
  parts: { id: number; value: string }[];
}
