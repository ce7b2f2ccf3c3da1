import { formatKey, type ObjectKey } from "../api/key.ts";
import { groupKind } from "../api/kind.ts";
import type { KubeObject } from "../api/object.ts";

/** The topic of keys that have looked at the fleet. */
export const FLEET = "fleet";

export function topicOf(cluster: string, object: KubeObject): string {
  return `${groupKind(object)} ${formatKey(object.metadata as ObjectKey)} ${cluster}`;
}

/** What each key's last run depended on, where no mark on an object says so. */
export class Interests {
  readonly #keys = new Map<string, Set<string>>();
  readonly #topics = new Map<string, Set<string>>();

  add(key: string, topic: string): void {
    this.#keys.set(topic, (this.#keys.get(topic) ?? new Set()).add(key));
    this.#topics.set(key, (this.#topics.get(key) ?? new Set()).add(topic));
  }

  forget(key: string): void {
    for (const topic of this.#topics.get(key) ?? []) {
      const keys = this.#keys.get(topic);
      if (keys?.delete(key) && keys.size === 0) this.#keys.delete(topic);
    }
    this.#topics.delete(key);
  }

  keysFor(topic: string): Iterable<string> {
    return this.#keys.get(topic) ?? [];
  }
}
