interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

const LINE_HEIGHT = 15;
const GAP = 9;
const FONT_SIZE = 12;

/** On the wide side, so that labels which are said to be apart are apart in any font. */
function textWidth(text: string): number {
  let ems = 0;
  for (const character of text) ems += character >= "\u1100" ? 1 : /[A-Zmw]/.test(character) ? 0.78 : 0.55;
  return ems * FONT_SIZE;
}

/** Cuts from the middle, since names that are long often differ only at one end. */
export function fitText(text: string, width: number): string {
  const characters = [...text];
  let fitted = text;
  for (let half = Math.min(characters.length >> 1, 60); half > 1 && textWidth(fitted) > width; half--) {
    fitted = `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
  }
  return fitted;
}

/** Moves labels in a column apart, keeping their order, with none below `bottom`. */
export function spread(wanted: readonly number[], gap: number, bottom: number): number[] {
  const order = wanted.map((y, index) => ({ y, index })).sort((a, b) => a.y - b.y);
  let above = Number.NEGATIVE_INFINITY;
  for (const label of order) above = label.y = Math.max(label.y, above + gap);
  let below = bottom + gap;
  for (const label of order.toReversed()) below = label.y = Math.min(label.y, below - gap);
  return order.sort((a, b) => a.index - b.index).map(({ y }) => y);
}

type Label = Point & { text: string };

/** Pixels. A name is cut shorter until there is room for it. */
const LABEL_WIDTHS = [220, 140, 80];

/** Where each label meets its point, earlier points first; undefined where it would cover something. */
export function placeLabels(points: readonly Label[], area: Box): (Label | undefined)[] {
  const taken: Box[] = points.map(({ x, y }) => ({ x: x - 5, y: y - 5, width: 10, height: 10 }));
  return points.map((point) => {
    const free = LABEL_WIDTHS.flatMap((width) => placesAround(point, fitText(point.text, width))).find(
      (box) => isInside(box, area) && !taken.some((other) => overlap(box, other)),
    );
    if (!free) return undefined;
    taken.push(free);
    return { x: free.x < point.x ? free.x + free.width : free.x, y: free.y + LINE_HEIGHT / 2, text: free.text };
  });
}

function placesAround({ x, y }: Point, text: string): (Box & Label)[] {
  const width = textWidth(text);
  return [0, -1, 1].flatMap((line) =>
    [x + GAP, x - GAP - width].map((left) => ({
      x: left,
      y: y + (line - 0.5) * LINE_HEIGHT,
      width,
      height: LINE_HEIGHT,
      text,
    })),
  );
}

function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

function isInside(box: Box, area: Box): boolean {
  const fitsAcross = box.x >= area.x && box.x + box.width <= area.x + area.width;
  return fitsAcross && box.y >= area.y && box.y + box.height <= area.y + area.height;
}
