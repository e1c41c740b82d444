import type { JSX } from "preact";
import { conversations } from "./conversations/section.js";
import { type Page, PageContext, type Section } from "./page.js";
import { ablation } from "./sections/ablation.js";
import { adherence } from "./sections/adherence.js";
import { byTurn } from "./sections/by-turn.js";
import { bytes } from "./sections/bytes.js";
import { cost } from "./sections/cost.js";
import { differences } from "./sections/differences.js";
import { lengths } from "./sections/lengths.js";
import { counts, measures } from "./sections/measures.js";
import { preferences } from "./sections/preferences.js";
import { prompts } from "./sections/prompts.js";
import { rules } from "./sections/rules.js";
import { Summary } from "./sections/summary.js";
import { fragmentOf, useView, ViewProvider } from "./view.js";

const SECTIONS = [
  ablation,
  differences,
  preferences,
  adherence,
  rules,
  counts,
  byTurn,
  measures,
  bytes,
  lengths,
  cost,
  prompts,
  conversations,
];

export function App({ page }: { page: Page }): JSX.Element {
  const sections = SECTIONS.filter((section) => section.isShown(page));
  return (
    <PageContext.Provider value={page}>
      <ViewProvider>
        <Contents sections={sections} />
        <main>
          <Summary />
          {sections.map(({ id, title, Body }) => (
            <section key={id} id={id} aria-labelledby={`${id}-title`}>
              <h2 id={`${id}-title`} tabIndex={-1}>
                {title}
              </h2>
              <Body />
            </section>
          ))}
        </main>
        <footer>Made by promptstat. Rates are averaged within each task and then over tasks.</footer>
      </ViewProvider>
    </PageContext.Provider>
  );
}

function Contents({ sections }: { sections: Section[] }): JSX.Element {
  const { view } = useView();
  return (
    <nav aria-label="Contents">
      <div>
        <a class="brand" href={fragmentOf("summary", view)}>
          promptstat
        </a>
        {sections.map(({ id, label }) => (
          <a key={id} href={fragmentOf(id, view)}>
            {label}
          </a>
        ))}
      </div>
    </nav>
  );
}
