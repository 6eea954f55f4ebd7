// Set by the build from package.json.
declare const TABWARDEN_VERSION: string;

export const VERSION: string = TABWARDEN_VERSION;
