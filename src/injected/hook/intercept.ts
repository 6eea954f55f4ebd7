export type Interceptor = (call: (args: unknown[]) => unknown, args: unknown[], self: unknown) => unknown;

export const { apply } = Reflect;

let retired = false;

/** From then on each wrapper only passes its call on. The page may have wrapped it in turn, so it stays. */
export function retire(): void {
  retired = true;
}

/** Wraps a built-in function, if the page has it. */
export function intercept(owner: object | undefined, name: string, interceptor: Interceptor): void {
  const native: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof native !== "function") return;
  const handler: ProxyHandler<typeof native> = {
    apply: (target, self, args) =>
      retired ? apply(target, self, args) : interceptor((passed) => apply(target, self, passed), args, self),
  };
  Reflect.set(owner, name, new Proxy(native, handler));
}
