import type { Ingress, IngressSpec } from "../../kinds/index.ts";
import { composeMutators, stockMutator } from "./compose.ts";
import { inSpec } from "./in-spec.ts";
import { metadataMutator } from "./metadata.ts";
import { fill, syncBy } from "./normal-form.ts";

const sync = syncBy({
  zeroIsUnset: new Set(["number", "port"]),
  maps: new Set(),
  defaults: { paths: fill({ pathType: "ImplementationSpecific" }) },
});

const field = (name: keyof IngressSpec) =>
  inSpec<IngressSpec>((draft, desired) => sync(draft, desired, "spec", [name]));

const spec = inSpec<IngressSpec>((draft, desired) =>
  // The server gives a new Ingress the cluster's default class, but never again: removing it would end the traffic.
  sync(draft, desired, "spec", { except: desired.ingressClassName ? [] : ["ingressClassName"] }),
);

/**
 * Syncs an Ingress's labels, annotations and spec, and keeps its class unless one is desired.
 * Its properties are its parts, for `composeMutators`.
 */
export const ingressMutator = stockMutator(
  { apiVersion: "networking.k8s.io/v1", kind: "Ingress" },
  composeMutators<Ingress>(metadataMutator, spec),
  {
    ingressClassName: field("ingressClassName"),
    defaultBackend: field("defaultBackend"),
    rules: field("rules"),
    tls: field("tls"),
  },
);
