import { defineSuite } from "promptstat";
import { TOOLS } from "../src/tools.js";
import suite from "./agent.js";

/** The same prompt and tools with promptstat's loop, on a model that needs no key or server. */
export default defineSuite({
  ...suite,
  models: ["local:ibm-granite/granite-4.0-350m"],
  tools: TOOLS.map(({ run, ...definition }) => ({ ...definition, module: run })),
  prices: {},
});
