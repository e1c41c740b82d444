import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../../../../core/format.js";

const MORE_AT_ONCE = 100;

/** The start of a list that may be very long, and a button for more while there is any. */
export function useFirst<T>(items: readonly T[], first: number): [shown: T[], more: JSX.Element | null] {
  const [extra, setExtra] = useState(0);
  const left = items.length - first - extra;
  const more = (
    <button type="button" class="more" onClick={() => setExtra(extra + MORE_AT_ONCE)}>
      {left > MORE_AT_ONCE ? `Show ${MORE_AT_ONCE} more of ${formatCount(left)}` : `Show ${left} more`}
    </button>
  );
  return [items.slice(0, first + extra), left > 0 ? more : null];
}
