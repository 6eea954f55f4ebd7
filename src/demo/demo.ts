export async function runDemo(_json: boolean): Promise<boolean> {
  throw new Error("not built yet");
}
