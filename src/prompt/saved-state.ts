import { type Directive, parseAnswer, parseDirective } from "./directive.js";

type Stance = "use" | "prohibit";

/** Plain data, so that a host can keep it as JSON. It is never changed in place. */
export interface SavedState {
  readonly premise: string | null;
  readonly policies: Readonly<Record<string, Stance>>;
  /** A question that awaits yes or no. Yes puts `use` in use, and removes `drop`. */
  readonly pending?: { readonly question: string; readonly use: string; readonly drop?: string };
}

/** On `clarify`, the premise and policies are unchanged: show the user the question, and send nothing. */
export type Decision =
  | { kind: "passthrough" | "update"; state: SavedState; question?: undefined }
  | { kind: "clarify"; state: SavedState; question: string };

export const EMPTY_STATE: SavedState = Object.freeze({ premise: null, policies: Object.freeze({}) });

/** What one input does to the saved state. Only a directive, or the answer to a pending question, changes it. */
export function applyDirective(input: string, state: SavedState = EMPTY_STATE): Decision {
  const { pending, ...settled } = state;
  if (!pending) {
    const directive = parseDirective(input);
    return directive ? carryOut(directive, state) : { kind: "passthrough", state };
  }
  const answer = parseAnswer(input);
  if (!answer) return clarify(state, pending.question);
  return update(answer === "yes" ? withPolicy(withoutPolicy(settled, pending.drop), pending.use, "use") : settled);
}

export function policiesInUse({ policies }: SavedState): string[] {
  return Object.keys(policies).filter((key) => policies[key] === "use");
}

function carryOut(directive: Directive, state: SavedState): Decision {
  switch (directive.action) {
    case "unclear":
      return clarify(state, directive.question);
    case "set premise":
      if (state.premise !== null) return clarify(state, 'There is a premise already. Say "change premise to …".');
      return update({ ...state, premise: directive.value });
    case "change premise to":
      if (state.premise === null) return clarify(state, 'There is no premise to change. Say "set premise …".');
      return update({ ...state, premise: directive.value });
    case "use":
    case "prohibit":
      return takeStance(state, directive.key, directive.action);
    case "swap":
      return swap(state, directive.key, directive.oldKey);
    case "remove policy":
      return update(withoutPolicy(state, directive.key));
    case "clear premise":
      return update({ ...state, premise: null });
    case "reset policies":
      return update({ ...state, policies: {} });
    case "clear state":
      return update(EMPTY_STATE);
  }
}

function takeStance(state: SavedState, key: string, stance: Stance): Decision {
  const held = stanceOn(state, key) ?? stance;
  if (held === stance) return update(withPolicy(state, key, stance));
  return clarify(state, `"${key}" is ${held === "use" ? "in use" : "prohibited"}. Say "remove policy ${key}" first.`);
}

function swap(state: SavedState, use: string, drop: string): Decision {
  if (use === drop) return update(state);
  if (!stanceOn(state, drop)) return ask(state, { question: `"${drop}" is not set. Use "${use}" anyway?`, use });
  const prohibited = [drop, use].find((key) => stanceOn(state, key) === "prohibit");
  if (!prohibited) return update(withPolicy(withoutPolicy(state, drop), use, "use"));
  return ask(state, { question: `"${prohibited}" is prohibited. Drop "${drop}" and use "${use}"?`, use, drop });
}

function stanceOn({ policies }: SavedState, key: string): Stance | undefined {
  return Object.hasOwn(policies, key) ? policies[key] : undefined;
}

function withPolicy(state: SavedState, key: string, stance: Stance): SavedState {
  return { ...state, policies: { ...state.policies, [key]: stance } };
}

function withoutPolicy(state: SavedState, key: string | undefined): SavedState {
  return { ...state, policies: Object.fromEntries(Object.entries(state.policies).filter(([held]) => held !== key)) };
}

function update(state: SavedState): Decision {
  return { kind: "update", state };
}

function clarify(state: SavedState, question: string): Decision {
  return { kind: "clarify", state, question };
}

function ask(state: SavedState, pending: NonNullable<SavedState["pending"]>): Decision {
  return clarify({ ...state, pending }, pending.question);
}
