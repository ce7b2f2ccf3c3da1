export { type Mutator, composeMutators, createOnly } from "./compose.ts";
export { configMapMutator, secretMutator } from "./data.ts";
export { deploymentMutator } from "./deployment.ts";
export { ingressMutator } from "./ingress.ts";
export { metadataMutator } from "./metadata.ts";
export { podDisruptionBudgetMutator } from "./pod-disruption-budget.ts";
export { serviceMutator } from "./service.ts";
