/** A map of bounded size. It keeps at least the `limit` entries that were used last, and at most twice as many. */
export class Recent<K, V> {
  #young = new Map<K, V>();
  #old = new Map<K, V>();
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: K): V | undefined {
    const value = this.#young.get(key) ?? this.#old.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: K, value: V): void {
    if (this.#young.set(key, value).size < this.#limit) return;
    this.#old = this.#young;
    this.#young = new Map();
  }
}
