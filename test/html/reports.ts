import { runSuite } from "promptstat";
import { makeProject } from "../support/project.js";

export const LONG = "One two three four five six seven.";
export const PROMPTS = { old: "You are Quill.\nAnswer at any length.", new: "You are Quill.\nAnswer at no length." };
export const MENDED = ["t1", "t2", "t3", "t4", "t5", "t6", "t7", "t8", "t9", "t10"];

const SUITE = {
  models: ["claude-haiku-5-5"],
  variants: { old: { text: PROMPTS.old }, new: { text: PROMPTS.new } },
  rules: [
    { id: "short", check: "words", max: 5 },
    { id: "no-emoji", check: "emoji" },
  ],
  tasks: [...MENDED, "party", "steady", "stuck"].map((id) => ({
    id,
    turns: [`Start ${id}.`, { user: `Finish ${id}.`, tags: id === "party" || id === "steady" ? ["closing"] : [] }],
  })),
};

/** "new" mends the first turn of ten tasks and breaks the second of "party". Both fail "stuck" and pass "steady". */
function usualReply({ system, question }) {
  const isNew = system === PROMPTS.new;
  if (question.startsWith("Finish party")) return isNew ? "Done 🎉" : "Done.";
  if (question.startsWith("Start steady")) return "Costs $5 (roughly).";
  return question.startsWith("Start stuck") || (!isNew && /^Start t\d/.test(question)) ? LONG : "Fine.";
}

/** A provider in this process. `reply` gives text or part of a completion, or throws. */
export function replying(reply = usualReply) {
  const complete = async ({ system, messages }) => {
    const given = reply({ system, messages, question: messages.findLast(({ role }) => role === "user").content });
    const usage = { input: 100, output: 10, cacheRead: 0, cacheWrite: 0 };
    return { stop: "end", usage, ...(typeof given === "string" ? { text: given } : given) };
  };
  return () => ({ server: "test", complete });
}

/** A project that runs the suite above, with changes, into report folders by name. */
export function reportingProject(files = {}) {
  const project = makeProject(files);
  function options(name, changes = {}, reply = undefined) {
    project.write("suite.json", { ...SUITE, ...changes });
    return { out: project.path(name), cacheDir: project.path("cache"), provider: replying(reply) };
  }
  const run = (name, changes, { reply, ...more } = {}) =>
    runSuite(project.path("suite.json"), { ...options(name, changes, reply), ...more });
  return { ...project, options, run };
}
