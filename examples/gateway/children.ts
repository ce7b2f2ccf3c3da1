import { Deployment, HorizontalPodAutoscaler, Ingress, PodDisruptionBudget, Service } from "espalier/kinds";
import type { Gateway } from "./kind.ts";

export const CONFIG_KEY = "config.json";

const nameOf = (gateway: Gateway) => `gateway-${gateway.metadata.name}`;
const metadataOf = (gateway: Gateway) => ({ name: nameOf(gateway), labels: labelsOf(gateway) });

function labelsOf({ metadata }: Gateway) {
  return { "app.kubernetes.io/name": "gateway", "app.kubernetes.io/instance": metadata.name };
}

/** A new `configDigest` changes the Pod template, and so rolls the Pods. */
export function deployment(gateway: Gateway, configDigest: string) {
  const { image, configSecret, logLevel, replicas, autoscaling } = gateway.spec;
  const labels = labelsOf(gateway);
  return Deployment.of({
    metadata: metadataOf(gateway),
    spec: {
      // Left out, the count stays as the autoscaler has set it.
      replicas: autoscaling ? undefined : replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels, annotations: { "gateway.example.com/config": configDigest } },
        spec: {
          automountServiceAccountToken: false,
          securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
          containers: [
            {
              name: "gateway",
              image,
              env: [
                { name: "CONFIG_FILE", value: `/etc/gateway/${CONFIG_KEY}` },
                { name: "LOG_LEVEL", value: logLevel },
              ],
              ports: [
                { name: "proxy", containerPort: 8080 },
                { name: "management", containerPort: 8090 },
              ],
              readinessProbe: { httpGet: { path: "/status/ready", port: "management" } },
              resources: { requests: { cpu: "0.5", memory: "64Mi" }, limits: { memory: "128Mi" } },
              securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
              volumeMounts: [{ name: "config", mountPath: "/etc/gateway", readOnly: true }],
            },
          ],
          volumes: [{ name: "config", secret: { secretName: configSecret } }],
        },
      },
    },
  });
}

export function service(gateway: Gateway) {
  return Service.of({
    metadata: metadataOf(gateway),
    spec: { selector: labelsOf(gateway), ports: [{ name: "proxy", port: 80, targetPort: "proxy" }] },
  });
}

export function ingress(gateway: Gateway, { host, tlsSecret, ingressClass }: NonNullable<Gateway["spec"]["expose"]>) {
  const backend = { service: { name: nameOf(gateway), port: { name: "proxy" } } };
  return Ingress.of({
    metadata: metadataOf(gateway),
    spec: {
      ingressClassName: ingressClass,
      tls: tlsSecret ? [{ hosts: [host], secretName: tlsSecret }] : undefined,
      rules: [{ host, http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }],
    },
  });
}

export function disruptionBudget(gateway: Gateway) {
  return PodDisruptionBudget.of({
    metadata: metadataOf(gateway),
    spec: { selector: { matchLabels: labelsOf(gateway) }, maxUnavailable: 1 },
  });
}

export function autoscaler(gateway: Gateway, { min, max, cpuPercent }: NonNullable<Gateway["spec"]["autoscaling"]>) {
  return HorizontalPodAutoscaler.of({
    metadata: metadataOf(gateway),
    spec: {
      scaleTargetRef: { apiVersion: Deployment.apiVersion, kind: Deployment.kind, name: nameOf(gateway) },
      minReplicas: min,
      maxReplicas: max,
      metrics: [
        {
          type: "Resource",
          resource: { name: "cpu", target: { type: "Utilization", averageUtilization: cpuPercent } },
        },
      ],
    },
  });
}
