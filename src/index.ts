export type { Condition } from "./api/conditions.ts";
export type { Crd } from "./api/crd.ts";
export {
  type CustomObject,
  type CustomObjectWithOptionalSpec,
  type DefinedKind,
  type KindOptions,
  defineKind,
} from "./api/define-kind.ts";
export { ApiError, TerminalError } from "./api/errors.ts";
export { type Draft, type Frozen, type Input, toDraft } from "./api/json.ts";
export type { ObjectKey } from "./api/key.ts";
export { type AnyKind, type Kind, type KindRef, declareKind } from "./api/kind.ts";
export { ManifestError } from "./api/manifest-error.ts";
export { type ReadManifestsOptions, readManifests } from "./api/manifest-files.ts";
export { type Manifest, type ManifestObject, parseManifests, tryParseManifests } from "./api/manifests.ts";
export type { KubeObject, ObjectMeta, Stored, StoredObject } from "./api/object.ts";
export type { FieldSelector, LabelSelector } from "./api/selector.ts";
export type { Change } from "./cache/change.ts";
export type { Watch } from "./cache/watch.ts";
export type { Client } from "./client/client.ts";
export type { Patch } from "./client/options.ts";
export { Cluster, type ConnectOptions } from "./cluster/cluster.ts";
export type { Context, DeletionContext } from "./controller/context.ts";
export type { Followed } from "./controller/follows.ts";
export type { ControllerOptions, Result } from "./controller/options.ts";
export {
  type Predicate,
  annotationsChanged,
  anyOf,
  generationChanged,
  labelsChanged,
} from "./controller/predicates.ts";
export { type Key, references, watch } from "./controller/watches.ts";
export type { Allowance } from "./fleet/access.ts";
export { type ClusterProfilesOptions, clusterProfiles } from "./fleet/cluster-profiles.ts";
export { combineFleets } from "./fleet/combine-fleets.ts";
export { tokenRenewal } from "./fleet/enrolment/token-renewal.ts";
export type { Fleet } from "./fleet/fleet.ts";
export { kubeconfigContexts } from "./fleet/kubeconfig-contexts.ts";
export { type KubeconfigSecretsOptions, kubeconfigSecrets } from "./fleet/kubeconfig-secrets.ts";
export { installingCrds } from "./fleet/installing-crds.ts";
export type { FleetListener } from "./fleet/listeners.ts";
export type { ClusterSelection } from "./fleet/selection.ts";
export type { FleetSource, FleetSourceContext, Membership } from "./fleet/source.ts";
export { staticFleet } from "./fleet/static-fleet.ts";
export { Manager } from "./manager/manager.ts";
export type { ManagerOptions, RunOptions } from "./manager/options.ts";
export { type ApplyResourceOptions, type Review, apply, applyResource } from "./resources/apply.ts";
export { createOrMergePatch } from "./resources/create-or-merge-patch.ts";
export * from "./resources/mutators/index.ts";
export type { Outcome, Reconciled } from "./resources/outcome.ts";
export { reconcileResource } from "./resources/reconcile-resource.ts";
export { tagToDelete } from "./resources/tag.ts";
export type { Logger } from "./support/log.ts";
