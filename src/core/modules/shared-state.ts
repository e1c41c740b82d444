/** `process.env` and `globalThis`, through which two versions of one project would reach each other. */

type Key = string | symbol;
type State = Map<Key, PropertyDescriptor>;

const ENV = "process.env.";

/** What the modules of the working tree have changed as they loaded. */
const changedByProject = new Map<Key, { was?: PropertyDescriptor; is?: PropertyDescriptor }>();
/** The states that are to be compared or put back, once the code that is running ends. */
const pending = new Set<State>();

const envName = (key: Key): string | undefined =>
  typeof key === "string" && key.startsWith(ENV) ? key.slice(ENV.length) : undefined;

function currentState(): State {
  const state: State = new Map();
  for (const key of Reflect.ownKeys(globalThis)) state.set(key, Object.getOwnPropertyDescriptor(globalThis, key) ?? {});
  for (const [name, value] of Object.entries(process.env)) state.set(ENV + name, { value });
  return state;
}

/** Node turns a getter of its own into a value when it is first read. */
function isSame(one?: PropertyDescriptor, other?: PropertyDescriptor): boolean {
  return one && other ? Boolean(one.get ?? other.get) || Object.is(one.value, other.value) : one === other;
}

function differences(one: State, other: State): Key[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((key) => !isSame(one.get(key), other.get(key)));
}

function put(state: State, key: Key, property: PropertyDescriptor | undefined): void {
  if (property) state.set(key, property);
  else state.delete(key);
}

function switchState(from: State, to: State): void {
  for (const key of differences(from, to)) {
    const [name, property] = [envName(key), to.get(key)];
    if (!property) Reflect.deleteProperty(name === undefined ? globalThis : process.env, name ?? key);
    else if (name === undefined) Reflect.defineProperty(globalThis, key, property);
    else process.env[name] = property.value;
  }
}

/** Calls `end` once `call` has ended, or its promise has settled. */
export function andThen<T>(call: () => T, end: () => void): T {
  let result: T | undefined;
  try {
    result = call();
    return result instanceof Promise ? (result.finally(end) as T) : result;
  } finally {
    if (!(result instanceof Promise)) end();
  }
}

function watching<T>(call: () => T, end: (before: State, after: State) => void, begin?: (before: State) => void): T {
  const before = currentState();
  pending.add(before);
  begin?.(before);
  return andThen(call, () => {
    pending.delete(before);
    end(before, currentState());
  });
}

export function loadingProject<T>(load: () => T): T {
  return watching(load, (before, after) => {
    for (const key of differences(before, after)) {
      const known = changedByProject.get(key);
      const was = known && isSame(known.is, before.get(key)) ? known.was : before.get(key);
      changedByProject.set(key, { was, is: after.get(key) });
    }
  });
}

/** Node runs a package once for both versions, so what it sets belongs to both. */
export function loadingPackage<T>(load: () => T): T {
  return watching(load, (before, after) => {
    for (const key of differences(before, after)) for (const state of pending) put(state, key, after.get(key));
  });
}

/** The environment and the globals of an earlier version, which start as they were before today's code was loaded. */
export class StateApart {
  #state = currentState();
  #isEntered = false;

  constructor() {
    for (const [key, { was, is }] of changedByProject) if (isSame(this.#state.get(key), is)) put(this.#state, key, was);
  }

  /** For a process that runs that version. */
  get env(): Record<string, string> {
    const entries = [...this.#state].map(([key, { value }]) => [envName(key), value]);
    return Object.fromEntries(entries.filter(([name]) => name !== undefined));
  }

  within<T>(call: () => T): T {
    if (this.#isEntered) return call();
    this.#isEntered = true;
    const leave = (ours: State, its: State): void => {
      this.#isEntered = false;
      this.#state = its;
      switchState(its, ours);
    };
    return watching(call, leave, (ours) => switchState(ours, this.#state));
  }
}
