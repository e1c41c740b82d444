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
  "search",
  "flipped",
  "task",
  "repeat",
  "measure",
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

function readPlace(): Place {
  const [, section = "", query] = /^#([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  const params = new URLSearchParams(query);
  const view = Object.fromEntries(KEYS.map((key) => [key, params.get(key) || undefined]));
  return { section, view, isArrival: history.state === null };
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
      history.pushState(null, "", target);
      update();
    };
    addEventListener("popstate", update);
    addEventListener("click", follow);
    return () => {
      removeEventListener("popstate", update);
      removeEventListener("click", follow);
    };
  }, []);

  useLayoutEffect(() => {
    history.replaceState("visited", "", place.section ? fragmentOf(place.section, place.view) : undefined);
    if (place.isArrival) goTo(place.section);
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
