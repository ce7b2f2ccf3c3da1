/** A first-in, first-out set. */
export class Line<T> {
  readonly #items = new Set<T>();
  // A new iterator would have to skip every slot that was emptied before it, which makes draining quadratic.
  #cursor: Iterator<T> | undefined;

  get size(): number {
    return this.#items.size;
  }

  has(item: T): boolean {
    return this.#items.has(item);
  }

  /** An item that is in line already keeps its place. */
  add(item: T): void {
    this.#items.add(item);
  }

  delete(item: T): boolean {
    const deleted = this.#items.delete(item);
    // An idle iterator would hold on to every table that the set has outgrown.
    if (deleted) this.#cursor = undefined;
    return deleted;
  }

  shift(): T | undefined {
    if (this.#items.size === 0) return undefined;
    const item = (this.#cursor ??= this.#items.values()).next().value as T;
    this.#items.delete(item);
    return item;
  }
}
