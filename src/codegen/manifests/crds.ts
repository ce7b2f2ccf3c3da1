import { jsonEqual, toDraft } from "../../api/json.ts";
import type { AnyKind } from "../../api/kind.ts";
import type { KubeObject } from "../../api/object.ts";
import { CustomResourceDefinition } from "../../kinds/index.ts";
import type { Manager } from "../../manager/manager.ts";
import { definitionsOf, needsOf, type Side } from "./needs.ts";

/** The operator's CRDs that one side needs, by name. One whose kind nothing declares goes to the home cluster. */
export function crdsOf(manager: Manager, side: Side): CustomResourceDefinition[] {
  const reconciled: (AnyKind & { crd?(): KubeObject })[] = [
    ...definitionsOf(manager).map(({ kind }) => kind),
    ...manager.webhooks.filter(({ type }) => type === "conversion").map(({ kind }) => kind),
  ];
  const crds = new Map<string, CustomResourceDefinition>();
  for (const entry of manager.options.crds ?? reconciled.filter((kind) => "crd" in kind)) {
    const crd = "metadata" in entry ? toDraft(entry) : entry.crd?.();
    if (crd?.kind !== CustomResourceDefinition.kind) {
      throw new Error(`crds has ${entry.kind}, which is neither a CRD nor a kind from defineKind`);
    }
    const { name = "" } = crd.metadata;
    if (!jsonEqual(crds.get(name) ?? crd, crd)) throw new Error(`the CRD ${name} has two definitions; keep one`);
    crds.set(name, crd as CustomResourceDefinition);
  }

  const usedIn = (where: Side) =>
    new Set(needsOf(manager, where, {}).map(({ kind }) => (kind === "*" ? "" : `${kind.plural}.${kind.group}`)));
  const used = { home: usedIn("home"), fleet: usedIn("fleet") };
  return [...crds]
    .filter(([name]) => used[side].has(name) || (side === "home" && !used.fleet.has(name)))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, crd]) => crd);
}
