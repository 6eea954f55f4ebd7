import type { RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

/** Whether the element is on screen, or nearly. */
export function useOnScreen(ref: RefObject<Element | null>): boolean {
  const [isOnScreen, setOnScreen] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setOnScreen(entries.at(-1)?.isIntersecting ?? false), {
      rootMargin: "100px",
    });
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [ref]);
  return isOnScreen;
}

/** True from the first time that the element is on screen. */
export function useSeen(ref: RefObject<Element | null>): boolean {
  const seen = useRef(false);
  if (useOnScreen(ref)) seen.current = true;
  return seen.current;
}

/** A number that grows at that pace while the page is shown. */
export function useTicks(everyMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return ticks;
}
