/** Runs that go on after their lane has stopped. Their keys stay taken in whichever lane comes next. */
export class Stragglers {
  readonly #ends = new Map<string, Promise<unknown>>();

  add(cluster: string, key: string, ended: Promise<unknown>): void {
    const id = `${key} ${cluster}`;
    const all: Promise<unknown> = Promise.all([this.#ends.get(id), ended]).then(
      () => this.#ends.get(id) === all && this.#ends.delete(id),
    );
    this.#ends.set(id, all);
  }

  endOf(cluster: string, key: string): Promise<unknown> | undefined {
    return this.#ends.size > 0 ? this.#ends.get(`${key} ${cluster}`) : undefined;
  }
}
