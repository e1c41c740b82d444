import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useLayoutEffect, useState } from "preact/hooks";

const KEYS = [
  "arm",
  "beside",
  "rule",
  "group",
  "outcome",
  "turn",
  "probe",
  "tag",
  "workspace",
  "words",
  "search",
  "flipped",
  "task",
  "repeat",
  "measure",
  "pair",
  "by",
  "from",
  "to",
] as const;

/** All that the reader has chosen. It lives in the URL's fragment, as `#section?key=value`. */
export type View = Partial<Record<(typeof KEYS)[number], string>>;

interface Place {
  section: string;
  view: View;
  /** The reader has just followed a link here, so the page must move. Back and Forward restore their own scroll. */
  isArrival: boolean;
}

interface ViewState {
  view: View;
  change(section: string, changes: View): void;
}

const ViewContext = createContext<ViewState>({ view: {}, change: () => {} });

export function useView(): ViewState {
  return useContext(ViewContext);
}

export function fragmentOf(section: string, view: View): string {
  const query = new URLSearchParams(KEYS.flatMap((key) => (view[key] ? [[key, view[key]]] : []))).toString();
  return query ? `#${section}?${query}` : `#${section}`;
}

function placeAt(fragment: string, isArrival: boolean): Place {
  const [, section = "", query] = /^#([^?]*)\??(.*)/s.exec(fragment) ?? [];
  const params = new URLSearchParams(query);
  const view = Object.fromEntries(KEYS.map((key) => [key, params.get(key) || undefined]));
  return { section, view, isArrival };
}

function readPlace(): Place {
  return placeAt(location.hash, history.state === null);
}

function record(how: "pushState" | "replaceState", fragment: string | undefined): void {
  try {
    history[how]("visited", "", fragment);
  } catch {
    // A viewer that shows the page in a frame may forbid this, as Safari does after many quick changes.
  }
}

export function ViewProvider({ children }: { children: ComponentChildren }): JSX.Element {
  const [place, setPlace] = useState(readPlace);

  useLayoutEffect(() => {
    const update = (): void => setPlace(readPlace());
    // Followed here and not by the browser, which would ignore a second click on the same link.
    const follow = (event: MouseEvent): void => {
      const target = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
      if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      record("pushState", target);
      setPlace(placeAt(target, true));
    };
    addEventListener("popstate", update);
    addEventListener("click", follow);
    return () => {
      removeEventListener("popstate", update);
      removeEventListener("click", follow);
    };
  }, []);

  useLayoutEffect(() => {
    record("replaceState", place.section ? fragmentOf(place.section, place.view) : undefined);
    // The charts above take their height once they have been measured.
    if (place.isArrival) requestAnimationFrame(() => goTo(place.section));
  }, [place]);

  const change = (section: string, changes: View): void =>
    setPlace(({ view }) => ({ section, view: { ...view, ...changes }, isArrival: false }));
  return <ViewContext.Provider value={{ view: place.view, change }}>{children}</ViewContext.Provider>;
}

function goTo(id: string): void {
  const section = document.getElementById(id);
  section?.scrollIntoView();
  section?.querySelector<HTMLElement>("h1, h2")?.focus({ preventScroll: true });
}
