interface Store<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value kept under a key in a `Map` or `WeakMap`, built the first time that it is asked for. */
export function remembered<Key, Value>(store: Store<Key, Value>, key: Key, build: () => Value): Value {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as Value;
  const value = build();
  store.set(key, value);
  return value;
}

/** With `most`, all is forgotten on passing that many keys, so that memory does not grow with the input. */
export function memoised<Key, Value>(build: (key: Key) => Value, most = Number.POSITIVE_INFINITY): (key: Key) => Value {
  const store = new Map<Key, Value>();
  return (key) => {
    if (store.size > most) store.clear();
    return remembered(store, key, () => build(key));
  };
}
