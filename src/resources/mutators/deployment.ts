import type { Deployment, DeploymentSpec, PodSpec } from "../../kinds/index.ts";
import { type Mutator, composeMutators, stockMutator } from "./compose.ts";
import { metadataMutator } from "./metadata.ts";
import { fill, syncBy } from "./normal-form.ts";
import * as pod from "./pod.ts";

const rollingUpdate = { maxSurge: "25%", maxUnavailable: "25%" };
const strategy = { type: "RollingUpdate", rollingUpdate };

const sync = syncBy({
  zeroIsUnset: new Set(["minReadySeconds", "paused"]),
  maps: new Set(),
  defaults: {
    spec: fill({ replicas: 1, progressDeadlineSeconds: 600, revisionHistoryLimit: 10, strategy }),
    strategy: fill(strategy),
    rollingUpdate: fill(rollingUpdate),
  },
});

function inSpec(mutate: Mutator<DeploymentSpec>): Mutator<Deployment> {
  return (draft, { spec, metadata }) => {
    // Read as "nothing is wanted", it would strip the pods of their volumes and their account.
    if (!spec?.template?.spec) throw new Error(`the desired Deployment "${metadata.name}" has no spec.template.spec`);
    mutate((draft.spec ??= structuredClone(spec)), spec);
  };
}

function inPod(mutate: Mutator<PodSpec>): Mutator<Deployment> {
  return inSpec(({ template }, desired) => {
    if (desired.template.spec) mutate((template.spec ??= { containers: [] }), desired.template.spec);
  });
}

const podMetadata = inSpec((draft, desired) => metadataMutator(draft.template, desired.template));

const rollout = inSpec((draft, desired) => {
  // Unless they are desired, an autoscaler and `kubectl rollout pause` own these.
  const shared = (["replicas", "paused"] as const).filter((field) => desired[field] !== undefined);
  sync(draft, desired, "spec", [
    ...shared,
    "strategy",
    "minReadySeconds",
    "progressDeadlineSeconds",
    "revisionHistoryLimit",
  ]);
});

/**
 * Syncs a Deployment's labels, annotations, rollout settings and pod template. It keeps injected containers, and
 * `replicas` unless they are desired. Its properties are its parts, for `composeMutators`.
 */
export const deploymentMutator = stockMutator(
  { apiVersion: "apps/v1", kind: "Deployment" },
  composeMutators(metadataMutator, rollout, podMetadata, inPod(pod.podSpec)),
  {
    replicas: inSpec((draft, { replicas = 1 }) => {
      if ((draft.replicas ?? 1) !== replicas) draft.replicas = replicas;
    }),
    strategy: inSpec((draft, desired) => sync(draft, desired, "spec", ["strategy"])),
    podMetadata,

    serviceAccountName: inPod(pod.serviceAccountName),
    volumes: inPod(pod.volumes),
    affinity: inPod(pod.podFields("affinity")),
    tolerations: inPod(pod.podFields("tolerations")),
    topologySpreadConstraints: inPod(pod.podFields("topologySpreadConstraints")),
    priorityClassName: inPod(pod.podFields("priorityClassName")),
    nodeSelector: inPod(pod.podFields("nodeSelector")),
    imagePullSecrets: inPod(pod.podFields("imagePullSecrets")),
    securityContext: inPod(composeMutators(pod.podFields("securityContext"), pod.containerFields("securityContext"))),

    containers: inPod(pod.containers),
    image: inPod(pod.containerFields("image")),
    imagePullPolicy: inPod(pod.containerFields("imagePullPolicy")),
    command: inPod(pod.containerFields("command")),
    args: inPod(pod.containerFields("args")),
    ports: inPod(pod.containerFields("ports")),
    env: inPod(pod.containerFields("env")),
    envFrom: inPod(pod.containerFields("envFrom")),
    volumeMounts: inPod(pod.containerFields("volumeMounts")),
    resources: inPod(pod.containerFields("resources")),
    probes: inPod(pod.containerFields("livenessProbe", "readinessProbe", "startupProbe")),
  },
);
