import { ClusterRole, ClusterRoleBinding, ConfigMap, Deployment, ServiceAccount } from "espalier/kinds";
import { type ResourceConfig, mergeResourceConfigs, resourceConfig } from "espalier/managed";

/** A metrics agent. It runs in the hosting cluster, and needs rights in the cluster that it reports on. */
export function agent(namespace: string, clusterType: "seed" | "shoot"): ResourceConfig[] {
  const labels = { app: "agent" };
  const runtime = [
    resourceConfig(ConfigMap.of({ metadata: { name: "agent", namespace } }), {
      mutate(draft) {
        draft.data = { reportsOn: clusterType };
      },
    }),
    resourceConfig(Deployment.of({ metadata: { name: "agent", namespace } }), {
      // For a shoot, the draft is the stored object, so set only what is yours.
      mutate(draft) {
        draft.spec ??= { selector: { matchLabels: labels }, template: { metadata: { labels } } };
        draft.spec.template.spec ??= { containers: [{ name: "agent" }] };
        for (const container of draft.spec.template.spec.containers) container.image = "example.com/agent:1";
      },
    }),
  ];

  const account = { name: "agent", namespace: "kube-system" };
  const application = [
    ServiceAccount.of({ metadata: account }),
    ClusterRole.of({
      metadata: { name: "example:agent" },
      rules: [{ apiGroups: [""], resources: ["nodes", "pods"], verbs: ["list", "watch"] }],
    }),
    ClusterRoleBinding.of({
      metadata: { name: "example:agent" },
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "example:agent" },
      subjects: [{ kind: "ServiceAccount", ...account }],
    }),
  ].map((object) => resourceConfig(object, { class: "Application" }));

  return mergeResourceConfigs(runtime, application);
}
