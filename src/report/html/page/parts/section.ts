import type { JSX } from "preact";
import type { Page } from "../page.js";

export interface Section {
  /** Part of the URL's fragment. */
  id: string;
  /** In the contents. */
  label: string;
  title: string;
  /** A section with nothing to show is absent. */
  isShown(page: Page): boolean;
  Body(): JSX.Element;
}
