import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useOnScreen } from "../common/hooks.js";
import { type Screen, watch } from "./frames.js";

export interface Viewport {
  width: number;
  height: number;
}

interface Props {
  tab: string;
  size: Screen["size"];
  /** Called with the first frame's size, and when it changes. */
  onViewport?(viewport: Viewport): void;
}

export function LivePicture({ tab, size, onViewport }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  const image = useRef<HTMLImageElement>(null);
  const [hasFrame, setHasFrame] = useState(false);
  const isOnScreen = useOnScreen(box);
  useEffect(() => {
    if (!isOnScreen) return;
    let last: Viewport | undefined;
    return watch({
      tab,
      size,
      async draw({ data, width, height }) {
        if (!image.current) return;
        image.current.src = `data:image/jpeg;base64,${data}`;
        await image.current.decode();
        if (last?.width === width && last.height === height) return;
        last = { width, height };
        setHasFrame(true);
        onViewport?.(last);
      },
    });
  }, [tab, size, isOnScreen]);
  return (
    <div class="live-picture" ref={box}>
      <img ref={image} alt={`Live view of ${tab}`} hidden={!hasFrame} decoding="sync" draggable={false} />
      {!hasFrame && <span>Waiting for a picture</span>}
    </div>
  );
}
