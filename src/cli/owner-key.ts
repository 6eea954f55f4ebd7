/** Taken out of the environment at once, so that nothing this command starts inherits it. */
export const keyFromEnvironment: string | undefined = process.env.TABWARDEN_OWNER_KEY || undefined;
delete process.env.TABWARDEN_OWNER_KEY;
