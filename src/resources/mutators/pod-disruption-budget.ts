import type { PodDisruptionBudget, PodDisruptionBudgetSpec } from "../../kinds/index.ts";
import { composeMutators, stockMutator } from "./compose.ts";
import { inSpec } from "./in-spec.ts";
import { metadataMutator } from "./metadata.ts";
import { syncBy } from "./normal-form.ts";

// Zeros count here: an empty selector takes every pod, and an absent one takes none.
const sync = syncBy({ zeroIsUnset: new Set(), maps: new Set(["matchLabels"]), defaults: {} });

const spec = inSpec<PodDisruptionBudgetSpec>((draft, desired) => sync(draft, desired, "spec"));

/** Syncs a PodDisruptionBudget's labels, annotations and spec. `.spec` is the last alone. */
export const podDisruptionBudgetMutator = stockMutator(
  { apiVersion: "policy/v1", kind: "PodDisruptionBudget" },
  composeMutators<PodDisruptionBudget>(metadataMutator, spec),
  { spec },
);
