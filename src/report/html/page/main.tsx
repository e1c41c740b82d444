import { render } from "preact";
import type { PageData } from "../page-data.js";
import { App } from "./app.js";
import { createPage } from "./page.js";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/tables.css";
import "./styles/summary.css";
import "./styles/row-chart.css";
import "./styles/bytes.css";
import "./styles/movers.css";
import "./styles/heat-map.css";
import "./styles/frame.css";
import "./styles/diff.css";
import "./styles/conversations.css";

function read<Id extends keyof PageData>(id: Id): PageData[Id] {
  return JSON.parse(document.getElementById(`${id}-data`)?.textContent ?? "");
}

const page = createPage({ figures: read("figures"), tasks: read("tasks"), evidence: read("evidence") });
render(<App page={page} />, document.getElementById("page") ?? document.body);
