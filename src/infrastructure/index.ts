export { type InfrastructureOptions, infrastructureController } from "./controller.ts";
export { type ErrorCode, InfrastructureError } from "./errors.ts";
export { Infrastructure, ShootCluster } from "./kinds.ts";
export type {
  Operation,
  OperationSecret,
  OperationType,
  ProviderStatusPatch,
  Reconciler,
  ReconcilerFactory,
  StrategySelector,
  Subject,
} from "./reconciler.ts";
export { cleanUpTerraform, hasTerraformState } from "./terraform/objects.ts";
