/** What an agent adds to a checkpoint. */
export interface Notes {
  note?: string | undefined;
  outcome?: string | undefined;
  next?: string | undefined;
}

export interface Ending {
  /** The agent itself gives up its unsaved input and its sign-ins, so the tabs that hold them are closed. */
  discard?: boolean;
  outcome?: string | undefined;
}

/** The calling task and its tabs. What returns text returns words for the result. */
export interface TabControl {
  list(): string[];
  /** The owner's tabs that the agent may know of. */
  candidates(): Promise<string[]>;
  borrow(tab: string, inPlace: boolean): Promise<{ id: string; line: string }>;
  return(tab: string | undefined, index: number | undefined): Promise<string[]>;
  /** Returns a tab that is borrowed, and gives nothing for any other. */
  returnInstead(id: string, notes: Notes): Promise<string[] | undefined>;
  /** The id of a tab, by its id or its place in the list, or else the current one. */
  identify(tab: string | undefined, index: number | undefined): string;
  close(id: string, notes?: Notes): Promise<void>;
  release(id: string, notes?: Notes): Promise<string>;
  /** Releases a tab, or closes it if it would stay protected by its own input or a sign-in. */
  giveUp(id: string, notes?: Notes): Promise<unknown>;
  /** Returns the full name of the agent that now holds it. */
  handOff(id: string, to: string, notes: Notes): Promise<string>;
  checkpoint(id: string, notes: Notes): Promise<string[]>;
  pin(id: string, pinned: boolean): void;
  startTask(title: string, batch: string | undefined): string;
  preflight(tab: string | undefined): Promise<string[]>;
  endTask(ending: Ending): Promise<string[]>;
  cite(url: string): void;
  returned(urls: string[]): string;
}
