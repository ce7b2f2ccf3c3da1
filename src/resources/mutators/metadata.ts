import { fieldOf, setField } from "../../api/json.ts";
import type { ObjectMeta } from "../../api/object.ts";
import type { Mutator } from "./compose.ts";

/** Adds or overwrites the desired labels and annotations. It removes none, since others write there too. */
export const metadataMutator: Mutator<{ metadata?: ObjectMeta }> = (draft, desired) => {
  for (const field of ["labels", "annotations"] as const) {
    for (const [key, value] of Object.entries(desired.metadata?.[field] ?? {})) {
      if (fieldOf(draft.metadata?.[field] ?? {}, key) === value) continue;
      setField(((draft.metadata ??= {})[field] ??= {}), key, value);
    }
  }
};
