import {
  type Predicate,
  type Stored,
  annotationsChanged,
  anyOf,
  generationChanged,
  labelsChanged,
  references,
  watch,
} from "espalier";
import { ConfigMap, Pod, Secret } from "espalier/kinds";
import { expectTypeOf } from "vitest";
import { App, manager } from "./fixtures.ts";

manager.controller(App, {
  watches: [
    references(Secret, (app) => {
      expectTypeOf(app.spec.secret).toEqualTypeOf<string | undefined>();
      return app.spec.secret;
    }),
    references(ConfigMap, (app) => [...app.spec.args, { name: "shared", namespace: "kube-public" }]),
    // @ts-expect-error -- the callback gets an App, which has no such field
    references(Secret, (app) => (app.spec.secrets ? "a" : "b")),
    // @ts-expect-error -- a number names nothing
    references(Secret, (app) => app.spec.replicas),

    watch(Pod, {
      predicates: [labelsChanged, ({ object }) => object.status?.phase === "Running"],
      map(pod) {
        expectTypeOf(pod.spec?.nodeName).toEqualTypeOf<string | undefined>();
        return pod.metadata;
      },
    }),
    watch(Pod, { map: async (_, ctx) => (await ctx.client.list(App)).map((app) => app.metadata) }),
    // @ts-expect-error -- a map returns keys, not names
    watch(Pod, { map: (pod) => pod.metadata.name }),
    // @ts-expect-error -- only the metadata is fetched
    watch(Secret, { metadataOnly: true, map: (secret) => (secret.data ? secret.metadata : undefined) }),
    // @ts-expect-error -- so a transform has no more than that either
    watch(Secret, { metadataOnly: true, transform: (secret) => ({ empty: !secret.data }) }),
    watch(Pod, {
      transform: (pod) => ({ node: pod.spec?.nodeName }),
      predicates: [(event) => event.type !== "update" || event.old.node !== event.object.node],
      map: ({ node, metadata }) => (node ? { name: node, namespace: metadata.namespace } : undefined),
    }),
  ],

  predicates: [
    generationChanged,
    anyOf(generationChanged, annotationsChanged),
    anyOf(labelsChanged, ({ object }) => object.spec.replicas > 0),
    (event) => event.type !== "update" || event.old.spec.image !== event.object.spec.image,
    // @ts-expect-error -- only an update has an old object
    (event) => event.old !== undefined,
    // @ts-expect-error -- an App has no such field
    ({ object }) => object.spec.paused === true,
  ],
});

const specOrLabels = anyOf(generationChanged, labelsChanged);
const scaledUp: Predicate<Stored<typeof App>> = ({ object }) => object.spec.replicas > 0;
const ownOrLabels = anyOf(labelsChanged, scaledUp);
manager.controller(App, { predicates: [specOrLabels, ownOrLabels] });
// @ts-expect-error -- a predicate for another kind
manager.controller(Secret, { predicates: [ownOrLabels] });

const secrets = watch(Secret, { metadataOnly: true });
const placements = watch(Pod, {
  transform: (pod) => ({ node: pod.spec?.nodeName ?? "", images: pod.spec?.containers.map(({ image }) => image) }),
  indexes: { node: ({ node }) => node },
});

manager.controller(App, {
  watches: [secrets, placements],
  async reconcile(app, ctx) {
    const secret = await ctx.watched(secrets).get(app.metadata);
    expectTypeOf(secret?.metadata.labels?.["team"]).toEqualTypeOf<string | undefined>();
    // @ts-expect-error -- only the metadata is kept
    ctx.log.info(String(secret?.data));

    for (const pod of await ctx.watched(placements).lookup("node", "a")) {
      expectTypeOf(pod.node).toEqualTypeOf<string>();
      expectTypeOf(pod.metadata.namespace).toEqualTypeOf<string>();
      // @ts-expect-error -- the transform dropped it
      ctx.log.info(String(pod.spec));
      // @ts-expect-error -- of the metadata, only the identity is left
      ctx.log.info(String(pod.metadata.labels));
      // @ts-expect-error -- what a watch keeps is frozen
      pod.node = "b";
    }
  },
});
