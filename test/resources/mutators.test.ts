import { describe, expect, it } from "vitest";
import { toDraft } from "../../src/api/json.ts";
import {
  ConfigMap,
  type Container,
  Deployment,
  Ingress,
  type PodSpec,
  Secret,
  Service,
} from "../../src/kinds/index.ts";
import {
  type Mutator,
  composeMutators,
  configMapMutator,
  createOnly,
  deploymentMutator,
  ingressMutator,
  metadataMutator,
  secretMutator,
  serviceMutator,
} from "../../src/resources/mutators/index.ts";

const metadata = { name: "a" };

function mutated<T>(mutate: Mutator<T>, live: T, desired: T): T {
  const draft = structuredClone(live);
  mutate(draft, structuredClone(desired));
  return draft;
}

const deployment = (pod: Partial<PodSpec>, spec: { replicas?: number; paused?: boolean } = {}): Deployment =>
  Deployment.of({ metadata, spec: { ...spec, selector: {}, template: { spec: { containers: [], ...pod } } } });
const withApp = (fields: Partial<Container>) => deployment({ containers: [{ name: "app", ...fields }] });
const named = (names: string) => names.split("").map((name) => ({ name }));

describe("the parts of the Deployment mutator", () => {
  const podFields = {
    serviceAccountName: "a",
    volumes: [{ name: "a" }],
    affinity: { podAffinity: {} },
    tolerations: [{ key: "a" }],
    topologySpreadConstraints: [{ maxSkew: 1, topologyKey: "a", whenUnsatisfiable: "ScheduleAnyway" }],
    priorityClassName: "a",
    nodeSelector: { role: "" },
    imagePullSecrets: [{ name: "a" }],
    securityContext: { runAsUser: 0 },
  } satisfies Partial<PodSpec>;
  const containerFields = {
    image: "a",
    imagePullPolicy: "Never",
    command: ["a"],
    args: [""],
    ports: [{ containerPort: 1 }],
    env: [{ name: "A" }],
    envFrom: [{ prefix: "A" }],
    volumeMounts: [{ name: "a", mountPath: "/a" }],
    resources: { limits: { cpu: "0" } },
    securityContext: { allowPrivilegeEscalation: false },
  } satisfies Partial<Container>;
  const keys = <T extends object>(object: T) => Object.keys(object) as (keyof T)[];

  it.each(keys(podFields))("set and remove the pod's %s alone", (field) => {
    const one = deployment({ [field]: podFields[field] });

    expect(mutated(deploymentMutator[field], deployment({}), deployment(podFields))).toEqual(one);
    expect(mutated(deploymentMutator[field], one, deployment({}))).toEqual(deployment({}));
  });

  it.each(keys(containerFields))("set and remove a container's %s alone", (field) => {
    const one = withApp({ [field]: containerFields[field] });

    expect(mutated(deploymentMutator[field], withApp({}), withApp(containerFields))).toEqual(one);
    expect(mutated(deploymentMutator[field], one, withApp({}))).toEqual(withApp({}));
  });

  it("compose, and leave the rest alone", () => {
    const mutate = composeMutators(metadataMutator, deploymentMutator.image, deploymentMutator.probes, createOnly);
    const probe = { grpc: { port: 1 } };

    const result = mutated(mutate, withApp({ args: ["a"] }), withApp({ image: "b", startupProbe: probe }));

    expect(result).toEqual(withApp({ args: ["a"], image: "b", startupProbe: probe }));
  });

  it("read unset replicas as 1, where the whole leaves them to an autoscaler", () => {
    const live = deployment({}, { replicas: 5, paused: true });

    expect(mutated(deploymentMutator.replicas, live, deployment({})).spec?.replicas).toBe(1);
    expect(mutated(deploymentMutator, live, deployment({}))).toEqual(live);
    expect(mutated(deploymentMutator, live, deployment({}, { replicas: 0, paused: false }))).toEqual(
      deployment({}, { replicas: 0, paused: false }),
    );
  });
});

describe("the Deployment mutator", () => {
  it.each([
    ["SaT", "a", "SaT"],
    ["S", "ab", "Sab"],
    ["bSa", "ab", "aSb"],
    ["ScT", "abcd", "SabcTd"],
    ["ab", "", "ab"],
  ])("arranges the containers %j for the desired %j as %j", (live, desired, expected) => {
    const all = (names: string) => deployment({ containers: named(names), initContainers: named(names) });

    expect(mutated(deploymentMutator, all(live), all(desired))).toEqual(all(expected));
  });

  it("finds its container behind a sidecar, and keeps the sidecar's volume but no other", () => {
    const sidecar = { name: "proxy", image: "proxy", volumeMounts: [{ name: "s", mountPath: "/s" }] };
    const live = deployment({ containers: [sidecar, { name: "app", image: "old" }], volumes: named("sx") });
    const desired = deployment({ containers: [{ name: "app", image: "new" }], volumes: named("a") });

    expect(mutated(deploymentMutator, live, desired)).toEqual(
      deployment({ containers: [sidecar, { name: "app", image: "new" }], volumes: named("sa") }),
    );
  });

  it("removes extra env entries and restores their order, on which $(NAME) depends", () => {
    for (const live of ["ABX", "BA"]) {
      const desired = withApp({ env: named("AB") });

      expect(mutated(deploymentMutator, withApp({ env: named(live) }), desired)).toEqual(desired);
    }
  });

  it.each([
    ["ephemeral-storage", "1Gi", "1024Mi", "1G"],
    ["example.com/gpu", "1k", "1000", "1001"],
    ["cpu", "1m", "0.0001", "nonsense"],
  ])("compares %s by quantity", (resource, stored, same, other) => {
    const asking = (amount: string) => withApp({ resources: { requests: { [resource]: amount } } });

    expect(mutated(deploymentMutator, asking(stored), asking(same))).toEqual(asking(stored));
    expect(mutated(deploymentMutator, asking(stored), asking(other))).toEqual(asking(other));
  });

  it("shares nothing with the desired object", () => {
    const desired = withApp({ args: ["a"] });

    for (const draft of [withApp({}), deployment({})]) {
      deploymentMutator(draft, desired);
      draft.spec?.template.spec?.containers[0]?.args?.push("b");
    }

    expect(desired).toEqual(withApp({ args: ["a"] }));
  });

  it("refuses a desired object without a pod, rather than strip the live one", () => {
    expect(() => deploymentMutator(withApp({}), Deployment.of({ metadata }))).toThrow("has no spec.template.spec");
  });
});

describe("the other mutators", () => {
  it("add and overwrite labels and annotations, and remove none", () => {
    const live = ConfigMap.of({ metadata: { labels: { theirs: "1", ours: "1" } } });
    const desired = ConfigMap.of({ metadata: { labels: { ours: "" }, annotations: { constructor: "a" } } });

    expect(mutated(configMapMutator, live, desired).metadata).toEqual({
      labels: { theirs: "1", ours: "" },
      annotations: { constructor: "a" },
    });
  });

  it("put a Secret's stringData over its data, and drop other keys", () => {
    const live = Secret.of({ metadata, data: { old: "eA==" } });
    const desired = Secret.of({ metadata, data: { a: "eA==", b: "eA==" }, stringData: { b: "ä" } });

    expect(mutated(secretMutator.data, live, desired)).toEqual(Secret.of({ metadata, data: { a: "eA==", b: "w6Q=" } }));
  });

  it("keep what Kubernetes fills into a token Secret", () => {
    const desired = Secret.of({ metadata, type: "kubernetes.io/service-account-token" });
    const live = { ...desired, data: { token: "eA==", extra: "eA==" } };

    expect(mutated(secretMutator, live, desired).data).toEqual({ token: "eA==" });
  });

  it("keep an Ingress's default class, unless that part is asked for", () => {
    const live = Ingress.of({ metadata, spec: { ingressClassName: "default" } });
    const desired = Ingress.of({ metadata, spec: {} });

    expect(mutated(ingressMutator, live, desired)).toEqual(live);
    expect(mutated(ingressMutator.ingressClassName, live, desired)).toEqual(desired);
  });

  it.each([
    ["a changed port", [{ name: "a", port: 81 }], [30001]],
    ["a renamed port", [{ name: "b", port: 80 }], [30001]],
    ["a port that asks for its own", [{ name: "a", port: 80, nodePort: 30002 }], [30002]],
    [
      "a port that gives it to another",
      [
        { name: "a", port: 80 },
        { name: "b", port: 81, nodePort: 30001 },
      ],
      [undefined, 30001],
    ],
  ])("settle the node port of %s", (_, ports, expected) => {
    const live = Service.of({
      metadata,
      spec: { type: "NodePort", ports: [{ name: "a", port: 80, nodePort: 30001 }] },
    });

    const result = mutated(serviceMutator.ports, live, Service.of({ metadata, spec: { type: "NodePort", ports } }));

    expect(result.spec?.ports?.map(({ nodePort }) => nodePort)).toEqual(expected);
  });

  it("refuse to compose with an async one, whose edits would be lost", () => {
    const late: () => unknown = () => Promise.resolve();

    expect(() => composeMutators(createOnly, late)({}, {})).toThrow("cannot compose an async mutator");
  });

  it("refuse a wrong kind, when compiled and when run", () => {
    const service = toDraft(Service.of({ metadata }));
    const message = "cannot use a mutator for apps/v1 Deployment on v1 Service";

    // @ts-expect-error -- a Service is no Deployment
    expect(() => deploymentMutator(service, service)).toThrow(message);
    // @ts-expect-error -- nor for a part
    expect(() => deploymentMutator.image(withApp({}), service)).toThrow(message);
    // @ts-expect-error -- parts of two kinds do not compose
    composeMutators(deploymentMutator.image, serviceMutator.ports);
  });
});
