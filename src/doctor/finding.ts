/** A check fails by throwing. */
export interface Finding {
  status: "ok" | "warn" | "fail";
  detail: string;
}

export type Check = Finding & { name: string };

export const checkLine = ({ status, name, detail }: Check): string => `${status.padEnd(5)} ${name.padEnd(9)} ${detail}`;

export const ok = (detail: string): Finding => ({ status: "ok", detail });
export const warn = (detail: string): Finding => ({ status: "warn", detail });
