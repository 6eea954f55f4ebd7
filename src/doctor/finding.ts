/** A check fails by throwing. */
export interface Finding {
  status: "ok" | "warn" | "fail";
  detail: string;
}

export const ok = (detail: string): Finding => ({ status: "ok", detail });
export const warn = (detail: string): Finding => ({ status: "warn", detail });
