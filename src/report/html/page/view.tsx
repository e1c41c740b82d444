import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { goTo, record, returnTo, wasVisited } from "./history.js";

const KEYS = [
  "arm",
  "beside",
  "rule",
  "group",
  "outcome",
  "turn",
  "probe",
  "asked",
  "tag",
  "workspace",
  "words",
  "search",
  "in",
  "flipped",
  "task",
  "repeat",
  "measure",
  "pair",
  "by",
  "course",
  "along",
  "from",
  "to",
] as const;

/** All that the reader has chosen. It lives in the URL's fragment, as `#section?key=value`. */
export type View = Partial<Record<(typeof KEYS)[number], string>>;

interface Place {
  section: string;
  view: View;
  /** What the page does once it is drawn. A change made in place moves nothing. */
  arrive?(): void;
}

interface ViewState {
  view: View;
  /** Each is a step of Back, except that changes in a row with the same `run`, such as keystrokes, are one. */
  change(section: string, changes: View, run?: string): void;
}

const ViewContext = createContext<ViewState>({ view: {}, change: () => {} });

export function useView(): ViewState {
  return useContext(ViewContext);
}

export function fragmentOf(section: string, view: View): string {
  const query = new URLSearchParams(KEYS.flatMap((key) => (view[key] ? [[key, view[key]]] : []))).toString();
  return query ? `#${section}?${query}` : `#${section}`;
}

function placeAt(fragment: string): Place {
  const [, section = "", query] = /^#([^?]*)\??(.*)/s.exec(fragment) ?? [];
  const params = new URLSearchParams(query);
  return { section, view: Object.fromEntries(KEYS.map((key) => [key, params.get(key) || undefined])) };
}

function readPlace(): Place {
  const place = placeAt(location.hash);
  const wantsReply = Object.values(place.view).some(Boolean);
  return { ...place, arrive: wasVisited() ? returnTo(place.section) : () => goTo(place.section, wantsReply) };
}

export function ViewProvider({ children }: { children: ComponentChildren }): JSX.Element {
  const [place, setPlace] = useState(readPlace);
  const latest = useRef<{ view: View; run?: string }>(place);

  function show(next: Place, run?: string): void {
    latest.current = { view: next.view, run };
    setPlace(next);
  }

  useLayoutEffect(() => {
    const update = (): void => {
      show(readPlace());
      record("replaceState");
    };
    // Followed here and not by the browser, which would ignore a second click on the same link.
    const follow = (event: MouseEvent): void => {
      const link = event.target instanceof Element ? event.target.closest("a") : null;
      const target = link?.getAttribute("href");
      if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      record("pushState", target);
      const next = placeAt(target);
      show({ ...next, arrive: () => goTo(next.section, !link?.closest("nav")) });
    };
    record("replaceState");
    addEventListener("popstate", update);
    addEventListener("click", follow);
    return () => {
      removeEventListener("popstate", update);
      removeEventListener("click", follow);
    };
  }, []);

  useLayoutEffect(() => {
    // The charts above take their height once they have been measured.
    if (place.arrive) requestAnimationFrame(place.arrive);
  }, [place]);

  function change(section: string, changes: View, run?: string): void {
    const view = { ...latest.current.view, ...changes };
    const fragment = fragmentOf(section, view);
    const isNewStep = (!run || run !== latest.current.run) && fragment !== location.hash;
    record(isNewStep ? "pushState" : "replaceState", fragment);
    show({ section, view }, run);
  }

  return <ViewContext.Provider value={{ view: place.view, change }}>{children}</ViewContext.Provider>;
}
