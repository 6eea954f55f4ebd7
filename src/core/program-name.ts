/** Whether a word of a command line names tabwarden: the command, its script or its package. */
export function isOurProgram(word: string): boolean {
  return /(?:^|[\\/])tabwarden(?:@[\w.^~-]+|\.(?:cjs|cmd|ps1|exe))?$|tabwarden[\\/]dist[\\/]cli\.cjs$/i.test(word);
}
