/** The tether's exit status when there is no such program. */
export const NOT_INSTALLED = 127;

/** What one line of a program's output says. */
export type Reading =
  /** Others reach the listener at this origin now. */
  | { up: string }
  /** The program runs on, and tries to connect again by itself. */
  | { lost: true }
  /** The tunnel must not be used, for this reason. */
  | { unsafe: string }
  /** Worth showing if the program fails. */
  | { words: string };

/** An existing program that carries connections to a listener on loopback. */
export interface TunnelProgram {
  command: string;
  args: string[];
  /** As the owner reads it: `ssh to relay`. */
  label: string;
  /** Each run gets another address. */
  addressChanges: boolean;
  /** Made anew for each run. */
  reader(): (line: string) => Reading | undefined;
  howToInstall: string;
  nextStep(lastWords: string): string;
}

/** Where a tunnel ends on this machine. */
export interface NearEnd {
  /** As in a URL: an IPv6 address has its brackets. */
  host: string;
  port: number;
  tls: boolean;
}
