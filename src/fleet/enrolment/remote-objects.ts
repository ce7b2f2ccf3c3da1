import { formatKey } from "../../api/key.ts";
import type { KubeObject, StoredObject } from "../../api/object.ts";
import type { Client } from "../../client/client.ts";
import { ClusterRoleBinding, Role, RoleBinding, Secret, ServiceAccount } from "../../kinds/index.ts";
import { REGISTRATION } from "./record.ts";
import type { TokenGrant } from "./token.ts";

/** A Role, or without a namespace a ClusterRole. */
export interface RoleKey {
  readonly name: string;
  readonly namespace?: string | undefined;
}

/** In the order of removal: tokens are revoked first. */
export const REMOTE_KINDS = [Secret, ServiceAccount, ClusterRoleBinding, RoleBinding, Role];

const RBAC = "rbac.authorization.k8s.io";

export function describe({ kind, metadata: { name = "", namespace } }: KubeObject): string {
  return `${kind} "${formatKey({ name, namespace })}"`;
}

/** The account of a registration, and all that gives it rights. */
export function remoteObjects(
  id: string,
  account: TokenGrant["account"],
  roles: readonly RoleKey[],
  renewable: boolean,
): KubeObject[] {
  const labels = { [REGISTRATION]: id };
  const subjects = [{ kind: "ServiceAccount", ...account }];
  const prefix = `espalier:${account.namespace}:${account.name}`;
  const bind = ({ name: role, namespace }: RoleKey) => {
    const metadata = { name: `${prefix}:${role}`, labels };
    const roleRef = { apiGroup: RBAC, kind: namespace ? "Role" : "ClusterRole", name: role };
    if (!namespace) return ClusterRoleBinding.of({ metadata, roleRef, subjects });
    return RoleBinding.of({ metadata: { ...metadata, namespace }, roleRef, subjects });
  };
  const renewal = { name: `espalier:renew:${account.name}`, namespace: account.namespace };
  const rule = {
    apiGroups: [""],
    resources: ["serviceaccounts/token"],
    resourceNames: [account.name],
    verbs: ["create"],
  };
  const objects = [
    ServiceAccount.of({ metadata: { ...account, labels }, automountServiceAccountToken: false }),
    ...roles.map(bind),
    ...(renewable ? [Role.of({ metadata: { ...renewal, labels }, rules: [rule] }), bind(renewal)] : []),
  ];
  return [...new Map(objects.map((object) => [describe(object), object])).values()];
}

/** The object that one generation of tokens is bound to. */
export function newAnchor(id: string, { name, namespace }: TokenGrant["account"]) {
  return Secret.of({ metadata: { generateName: `${name}-anchor-`, namespace, labels: { [REGISTRATION]: id } } });
}

/** Deletes what carries a registration's mark, but for `keep`. Goes on past a failure, and returns each with its kind. */
export async function deleteMarked(
  client: Client,
  id: string,
  keep: readonly StoredObject[],
  onDeleted: (object: StoredObject) => void,
): Promise<{ kind: string; error: unknown }[]> {
  const kept = new Set(keep.map(({ metadata }) => metadata.uid));
  const failures = [];
  for (const kind of REMOTE_KINDS) {
    try {
      for (const object of await client.list<StoredObject>(kind, { labelSelector: `${REGISTRATION}=${id}` })) {
        if (!kept.has(object.metadata.uid) && (await client.delete(object))) onDeleted(object);
      }
    } catch (error) {
      failures.push({ kind: kind.kind, error });
    }
  }
  return failures;
}
