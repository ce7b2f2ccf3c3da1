import type { KindRef } from "../../api/kind.ts";

/** Edits `draft`, a copy of the live object, towards `desired`. Whether it then differs decides on a write. */
export type Mutator<T> = (draft: T, desired: T) => void;

/** A mutator that runs all of these, in order. They must not be async. */
export function composeMutators<T>(...mutators: Mutator<T>[]): Mutator<T> {
  return (draft, desired) => {
    for (const mutate of mutators) {
      const result: unknown = mutate(draft, desired);
      if (!(result instanceof Promise)) continue;
      // Its edits would come after the comparison, and be lost without a word.
      result.catch(() => {});
      throw new Error("cannot compose an async mutator; call the others from inside it instead");
    }
  };
}

/** Leaves an existing object as it is. */
export const createOnly: Mutator<unknown> = () => {};

/** A complete mutator that carries its parts. Each refuses other kinds, for callers without a type check. */
export function stockMutator<T extends KindRef, Part extends string>(
  expected: Pick<T, "apiVersion" | "kind">,
  complete: Mutator<T>,
  parts: Record<Part, Mutator<T>>,
): Mutator<T> & Readonly<Record<Part, Mutator<T>>> {
  function checkKinds(...objects: T[]): void {
    for (const { apiVersion, kind } of objects) {
      if (apiVersion === expected.apiVersion && kind === expected.kind) continue;
      throw new Error(
        `cannot use a mutator for ${expected.apiVersion} ${expected.kind} on ${apiVersion} ${kind}; ` +
          "pass a mutator for that kind",
      );
    }
  }
  const checked = (mutate: Mutator<T>) => composeMutators(checkKinds, mutate);
  const checkedParts = Object.entries<Mutator<T>>(parts).map(([name, part]) => [name, checked(part)]);
  return Object.assign(checked(complete), Object.fromEntries(checkedParts) as typeof parts);
}
