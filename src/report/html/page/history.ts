/** Where the reader was on leaving each entry of the history, by the entry's state. */
const departures = new Map<unknown, { focused: Element | null; top: number }>();

/** The share of the window, from its top, within which a reply counts as in sight. */
const IN_SIGHT = 0.7;

export function wasVisited(): boolean {
  return history.state !== null;
}

export function record(how: "pushState" | "replaceState", fragment?: string): void {
  const isNew = how === "pushState";
  if (isNew) departures.set(history.state, { focused: document.activeElement, top: scrollY });
  try {
    history[how](isNew || !wasVisited() ? Math.random() : history.state, "", fragment);
  } catch {
    // A viewer that shows the page in a frame may forbid this, as Safari does after many quick changes.
  }
}

/** To a section's heading; or to the reply that the section points at, if the heading would leave that out of sight. */
export function goTo(id: string, wantsReply: boolean): void {
  const section = document.getElementById(id);
  const reply = wantsReply ? section?.querySelector("[data-landing]") : undefined;
  for (const target of [section, reply?.closest("article"), reply?.closest("details"), reply]) {
    target?.scrollIntoView();
    if (!reply || reply.getBoundingClientRect().top < IN_SIGHT * innerHeight) break;
  }
  focusHeading(id);
}

/** What puts the reader back where they left the current entry, once it is drawn again. */
export function returnTo(id: string): (() => void) | undefined {
  const departure = departures.get(history.state);
  if (!departure) return undefined;
  return () => {
    const { focused, top } = departure;
    // They left by choosing another item of a list, so the focus belongs on the one that is open again.
    const target = focused?.matches("[aria-current]") ? document.querySelector("[aria-current=true]") : focused;
    if (target?.isConnected && target !== document.body) (target as HTMLElement).focus({ preventScroll: true });
    else focusHeading(id);
    scrollTo({ top });
  };
}

function focusHeading(id: string): void {
  document.getElementById(id)?.querySelector<HTMLElement>("h1, h2")?.focus({ preventScroll: true });
}
