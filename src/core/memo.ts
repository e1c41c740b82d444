interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value kept under a key in a `Map` or `WeakMap`, built the first time that it is asked for. */
export function remembered<Key, Value>(store: Store<Key, Value>, key: Key, build: () => Value): Value {
  if (!store.has(key)) store.set(key, build());
  return store.get(key) as Value;
}

export function memoised<Key, Value>(build: (key: Key) => Value): (key: Key) => Value {
  const store = new Map<Key, Value>();
  return (key) => remembered(store, key, () => build(key));
}

const MOST_PROMPTS = 64;
const quotedPrompts = new Map<string, string>();

/** `JSON.stringify`, for a system prompt that thousands of trials share. */
export function promptAsJson(prompt: string): string {
  if (quotedPrompts.size > MOST_PROMPTS) quotedPrompts.clear();
  return remembered(quotedPrompts, prompt, () => JSON.stringify(prompt));
}
