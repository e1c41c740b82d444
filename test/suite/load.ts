import { InputError, loadSuite } from "promptstat";
import { expect } from "vitest";
import { makeProject } from "../support/project.js";

/** Loads the first file as a suite. Text alone is a `suite.yaml`. */
export function load(given) {
  const files = typeof given === "string" ? { "suite.yaml": given } : given;
  return loadSuite(makeProject(files).path(Object.keys(files)[0]));
}

export const withTaskFile = (name, content) => ({ "suite.yaml": `tasks: ${name}`, [name]: content });

/** Each task as its id, then what the user says in each turn. */
export const tasksIn = (name, content) =>
  load(withTaskFile(name, content)).tasks.map(({ id, turns }) => [id, ...turns.map(({ user }) => user)]);

/** The lines of the error, without the folder. */
export function problemsOf(files) {
  try {
    load(files);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message.replace(/\S*promptstat-test-\w+\//g, "").split("\n");
  }
  return [];
}
