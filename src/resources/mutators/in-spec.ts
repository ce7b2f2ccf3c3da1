import { jsonEqual } from "../../api/json.ts";
import type { Mutator } from "./compose.ts";

/** Applies a mutator to the `spec` of a kind in which that, and every field of it, is optional. */
export function inSpec<Spec extends object>(mutate: Mutator<Partial<Spec>>): Mutator<{ spec?: Partial<Spec> }> {
  return (draft, desired) => {
    const spec = draft.spec ?? {};
    mutate(spec, desired.spec ?? {});
    if (!jsonEqual(spec, {})) draft.spec = spec;
  };
}
