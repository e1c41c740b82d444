import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { groupBy } from "../../../document.js";

export interface Panel {
  /** Shown above the panels that share it. */
  heading?: string;
  caption?: string;
  draw(width: number): JSX.Element;
}

const GAP = 20;
const MOST_COLUMNS = 4;

/** Small charts in even rows. Each is drawn at its real width, so that its type is never scaled. */
export function Panels({ least, panels }: { least: number; panels(width: number): Panel[] }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(ref.current?.clientWidth ?? 0);
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  }, []);

  const groups = [...groupBy(width > 0 ? panels(width) : [], ({ heading }) => heading ?? "")];
  const count = Math.max(1, ...groups.map(([, own]) => own.length));
  const mostColumns = Math.max(1, Math.min(MOST_COLUMNS, Math.floor((width + GAP) / (least + GAP))));
  const columns = Math.ceil(count / Math.ceil(count / mostColumns));
  const panelWidth = Math.floor((width + GAP) / columns) - GAP;
  return (
    <div ref={ref} class="panels" style={{ columnGap: `${GAP}px` }}>
      {groups.map(([heading, own]) => [
        heading && <h3 key={heading}>{heading}</h3>,
        own.map(({ caption, draw }, index) => (
          <figure key={index} style={{ width: `${panelWidth}px` }}>
            {caption && <figcaption>{caption}</figcaption>}
            {draw(panelWidth)}
          </figure>
        )),
      ])}
    </div>
  );
}
