import {
  composeMutators,
  configMapMutator,
  createOnly,
  deploymentMutator,
  ingressMutator,
  metadataMutator,
  podDisruptionBudgetMutator,
  reconcileResource,
  secretMutator,
  serviceMutator,
  tagToDelete,
} from "espalier";
import { ConfigMap, Deployment, Ingress, PodDisruptionBudget, Secret, Service } from "espalier/kinds";
import { expectTypeOf } from "vitest";
import { App, manager } from "./fixtures.ts";

manager.controller(App, {
  async reconcile(app, ctx) {
    const metadata = { name: app.metadata.name };
    const deployment = Deployment.of({ metadata });
    const service = Service.of({ metadata });

    const { object } = await ctx.reconcileResource(deployment, deploymentMutator);
    expectTypeOf(object.status?.readyReplicas).toEqualTypeOf<number | undefined>();
    await ctx.reconcileResource(service, serviceMutator);
    await ctx.reconcileResource(Secret.of({ metadata }), secretMutator);
    await ctx.reconcileResource(ConfigMap.of({ metadata }), configMapMutator);
    await ctx.reconcileResource(Ingress.of({ metadata }), ingressMutator);
    await ctx.reconcileResource(PodDisruptionBudget.of({ metadata }), podDisruptionBudgetMutator);
    await ctx.reconcileResource(service, createOnly);
    await ctx.reconcileResource(App.of({ metadata, spec: app.spec }), metadataMutator);
    await ctx.reconcileResource(deployment, composeMutators(metadataMutator, deploymentMutator.image));
    await ctx.reconcileResource(
      service,
      composeMutators(serviceMutator.ports, (draft, desired) => {
        if (draft.spec && desired.spec?.type) draft.spec.type = desired.spec.type;
      }),
    );
    // @ts-expect-error -- a mutator for another kind
    await ctx.reconcileResource(service, deploymentMutator);
    // @ts-expect-error -- a part of one
    await ctx.reconcileResource(Secret.of({ metadata }), configMapMutator.data);
    // @ts-expect-error -- mutators of two kinds
    composeMutators(deploymentMutator.image, serviceMutator.ports);

    const perhaps = app.spec.replicas > 0 ? service : tagToDelete(service);
    const reconciled = await ctx.reconcileResource(perhaps, serviceMutator);
    expectTypeOf(reconciled.object?.spec?.clusterIP).toEqualTypeOf<string | undefined>();
    // @ts-expect-error -- it may have been deleted
    ctx.log.info({ seen: reconciled.object.spec });
    // @ts-expect-error -- also with the ternary in place, and the other way round
    ctx.log.info({ seen: (await ctx.apply(app.spec.replicas === 0 ? tagToDelete(service) : service)).spec });
    // @ts-expect-error -- and outside a controller
    ctx.log.info({ seen: (await reconcileResource(ctx.client, perhaps, serviceMutator)).object.spec });
    expectTypeOf((await ctx.apply(service)).metadata.uid).toEqualTypeOf<string>();
  },

  async deleted(key, ctx) {
    // @ts-expect-error -- what is gone can own nothing
    ctx.log.info(String(ctx.apply));
    await ctx.in("home").client.delete(ConfigMap.partial({ metadata: key }));
  },
});
