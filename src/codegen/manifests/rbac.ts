import type { ObjectMeta } from "../../api/object.ts";
import type { Permission } from "../../controller/options.ts";
import { ClusterRole, ClusterRoleBinding, type PolicyRule, Role, RoleBinding } from "../../kinds/index.ts";

/** One verb on one resource. An empty namespace or name stands for all. */
interface Grant {
  readonly namespace: string;
  readonly group: string;
  readonly resource: string;
  readonly name: string;
  readonly verb: string;
}

/** A ClusterRole for what is needed everywhere, and a Role for each namespace that needs more. */
export function rolesFor(needs: readonly Permission[], metadata: ObjectMeta): (ClusterRole | Role)[] {
  const all = groupBy(needs.flatMap(grantsOf), (grant) => grant).map(([first]) => first);
  const grants = all.filter((grant) => !all.some((other) => other !== grant && covers(other, grant)));
  return groupBy(grants, ({ namespace }) => namespace).map((here) => {
    const [{ namespace }] = here;
    const rules = rulesOf(here);
    return namespace ? Role.of({ metadata: { ...metadata, namespace }, rules }) : ClusterRole.of({ metadata, rules });
  });
}

export function bindingOf({ kind, metadata }: ClusterRole | Role, account: { name: string; namespace: string }) {
  const roleRef = { apiGroup: Role.group, kind, name: metadata.name ?? "" };
  const fields = { metadata, roleRef, subjects: [{ kind: "ServiceAccount", ...account }] };
  return kind === "Role" ? RoleBinding.of(fields) : ClusterRoleBinding.of(fields);
}

function grantsOf({ kind, verbs, subresource, names, namespace = "*" }: Permission): Grant[] {
  if (kind !== "*" && typeof kind?.plural !== "string") {
    throw new Error(`a permission's kind is ${JSON.stringify(kind)}; give a kind such as Secret, or "*"`);
  }
  const { group, plural, scope } = kind === "*" ? { group: "*", plural: "*", scope: "Namespaced" } : kind;
  // RBAC reads an empty list as all objects, and so would we an empty name.
  if (names?.length === 0 || names?.includes(""))
    throw new Error(`a permission on ${plural} has an empty name, or none`);
  const where = scope === "Cluster" || namespace === "*" ? "" : namespace;
  const resource = subresource ? `${plural}/${subresource}` : plural;
  return (names ?? [""]).flatMap((name) => verbs.map((verb) => ({ namespace: where, group, resource, name, verb })));
}

function covers(wide: Grant, narrow: Grant): boolean {
  const holds = (field: keyof Grant, any: string) => wide[field] === any || wide[field] === narrow[field];
  return (
    holds("namespace", "") && holds("name", "") && holds("group", "*") && holds("resource", "*") && holds("verb", "*")
  );
}

/** Resources of one group that have the same verbs share a rule. */
function rulesOf(grants: readonly Grant[]): PolicyRule[] {
  const byResource = groupBy(grants, ({ group, resource, name }) => [group, resource, name]).map((same) => ({
    ...same[0],
    verbs: same.map(({ verb }) => verb).sort(),
  }));
  return groupBy(byResource, ({ group, name, verbs }) => [group, name, verbs]).map((same) => {
    const [{ group, name, verbs }] = same;
    const resources = same.map(({ resource }) => resource).sort();
    return { apiGroups: [group], resources, ...(name && { resourceNames: [name] }), verbs };
  });
}

/** In the order of the keys, so that the order of declarations does not show. */
function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, group]) => group);
}
