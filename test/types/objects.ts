import { toDraft } from "espalier";
import { ConfigMap, Deployment, Namespace, Pod } from "espalier/kinds";
import { expectTypeOf } from "vitest";
import { App, Region, manager } from "./fixtures.ts";

manager.controller(App, {
  async reconcile(app, ctx) {
    expectTypeOf(app.metadata.namespace).toEqualTypeOf<string>();
    expectTypeOf(app.spec.replicas).toEqualTypeOf<number>();
    // @ts-expect-error -- what was read is frozen
    app.spec.image = "other";
    // @ts-expect-error -- at every depth
    app.spec.args[0] = "--help";
    toDraft(app).spec.args.push("--help");

    const { image, args, labels } = app.spec;
    const pod = await ctx.apply(
      Pod.of({
        metadata: { name: "a", labels, annotations: app.metadata.annotations },
        spec: { containers: [{ name: "a", image, args }], serviceAccountName: app.spec.secret },
      }),
    );
    Deployment.of({
      metadata: pod.metadata,
      spec: { selector: { matchLabels: labels }, template: { spec: pod.spec } },
    });
    App.of({ metadata: app.metadata, spec: { image, args, labels } });
    // @ts-expect-error -- only a field with a default may be left out
    App.of({ metadata: app.metadata, spec: { args, labels } });
    // @ts-expect-error -- a misspelt field, deep down
    Pod.of({ metadata: {}, spec: { containers: [{ name: "a", imag: image }] } });

    const stored = await ctx.setStatus({ url: null, usage: { cpu: 1, memory: null }, ports: app.status?.ports });
    expectTypeOf(stored.status?.url).toEqualTypeOf<string | undefined>();
    await ctx.setStatus({ usage: null });
    // @ts-expect-error -- a list is replaced whole, so null removes no item
    await ctx.setStatus({ ports: [null] });
    // @ts-expect-error -- the wrong type
    await ctx.setStatus({ url: 80 });
    // @ts-expect-error -- a misspelt field
    await ctx.setStatus({ usage: { cpus: 1 } });

    await ctx.client.get(ConfigMap, app.metadata);
    await ctx.client.get(Namespace, { name: app.metadata.namespace });
    // @ts-expect-error -- a namespaced kind needs a namespace
    await ctx.client.get(ConfigMap, { name: "a" });
  },

  async deleted(key, ctx) {
    expectTypeOf(key.namespace).toEqualTypeOf<string>();
    await ctx.client.get(ConfigMap, key);
  },
});

manager.controller(Region, {
  async reconcile(region, ctx) {
    await ctx.client.get(Region, region.metadata);
    // @ts-expect-error -- a cluster-scoped object has no namespace to lend
    await ctx.client.get(ConfigMap, region.metadata);
  },

  async deleted(key, ctx) {
    // @ts-expect-error -- nor has its key
    await ctx.client.get(ConfigMap, key);
  },
});

manager.controller(ConfigMap, {
  async reconcile(_, ctx) {
    // @ts-expect-error -- a ConfigMap has no status
    await ctx.setStatus({});
  },
});
