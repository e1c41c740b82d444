import { fingerprint } from "../../core/hash.js";
import type { Model } from "../../core/model.js";
import { traceModule } from "../../core/modules/imports.js";
import type { Start } from "./process.js";

export interface AppCode {
  /** Changes with whatever code or watched file can change a reply. */
  fingerprint: string;
  /** How another process loads it, if one can. */
  entry?: Omit<Start, "code">;
  /** These three are as in `ModuleFiles`. */
  files: string[];
  fromCwd: string[];
  untraced: string[];
  isFollowed: boolean;
}

/** An application's code as it is now, or for a function, as it was when its suite was read. */
export function traceApp({ name, app = {} }: Model): AppCode {
  const { inline, inSuite, watch = [], salt } = app;
  if (!inline) {
    const traced = traceModule(name, watch);
    const entry = { file: name, path: [], sources: traced.sources };
    return { ...traced, fingerprint: fingerprint([traced.fingerprint, salt]), entry, isFollowed: true };
  }
  const watched = traceModule(undefined, watch, app.folder);
  // The suite's own file is left out, so that editing a rule costs no call. What the function uses of it is in its closure.
  const modules = inline.print.files.filter((file) => file !== inSuite?.file).map((file) => traceModule(file));
  return {
    fingerprint: fingerprint([inline, watched.fingerprint, modules.map((each) => each.fingerprint), salt]),
    entry: inSuite,
    files: [inline.print, watched, ...modules].flatMap(({ files, fromCwd }) => [...files, ...fromCwd]),
    fromCwd: [inline.print, ...modules].flatMap(({ fromCwd }) => fromCwd),
    untraced: [...new Set([...inline.print.untraced, ...modules.flatMap(({ untraced }) => untraced)])],
    isFollowed: inline.print.followed,
  };
}
