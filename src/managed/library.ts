import { type Client, type Context, type ObjectKey, type StoredObject, watch } from "../index.ts";
import { Secret } from "../kinds/index.ts";
import { type Contents, decode } from "./decode.ts";
import { ManagedResource } from "./managed-resource.ts";

const BY_SECRET = "secret";

export const secretIndex = {
  [BY_SECRET]: ({ metadata, spec }: ManagedResource) =>
    spec.secretRefs.map(({ name }) => `${metadata.namespace}/${name}`),
};

const identityOnly = () => ({});

/** The decoded Secrets of each bundle. A pass that only repairs drift then neither fetches nor parses them. */
export class Library {
  /** Keeps only the names and versions of Secrets. */
  readonly secrets: ReturnType<typeof watch<StoredObject>>;
  readonly #decoded = new Map<string, { readonly versions: string; readonly contents: Contents }>();

  constructor(namespace: string | undefined) {
    this.secrets = watch(Secret, {
      namespace,
      metadataOnly: true,
      transform: identityOnly,
      async map({ metadata }, { client }) {
        const bundles = await client.lookup(ManagedResource, BY_SECRET, idOf(metadata));
        return bundles.map((bundle) => ({ name: bundle.metadata.name }));
      },
    });
  }

  /** Throws if a Secret cannot be read. */
  async read(bundle: ManagedResource, ctx: Context): Promise<Contents> {
    const known = this.#decoded.get(idOf(bundle.metadata));
    const watched = await Promise.all(secretKeys(bundle).map((key) => ctx.watched(this.secrets).get(key)));
    return known?.versions === versionsOf(watched) ? known.contents : this.readLive(bundle, ctx.live);
  }

  /** Returns the very same contents as before unless a Secret has changed. */
  async readLive(bundle: ManagedResource, live: Client): Promise<Contents> {
    const secrets = [];
    for (const key of secretKeys(bundle)) {
      const secret = await live.get(Secret, key);
      if (!secret) throw new Error(`Secret "${key.name}" does not exist; create it, or take it out of secretRefs`);
      secrets.push(secret);
    }
    const id = idOf(bundle.metadata);
    const versions = versionsOf(secrets);
    const known = this.#decoded.get(id);
    if (known?.versions === versions) return known.contents;
    const contents = await decode(secrets);
    this.#decoded.set(id, { versions, contents });
    return contents;
  }

  forget(bundle: ObjectKey): void {
    this.#decoded.delete(idOf(bundle));
  }
}

function idOf({ namespace, name }: ObjectKey): string {
  return `${namespace}/${name}`;
}

function secretKeys({ metadata: { namespace }, spec }: ManagedResource) {
  return spec.secretRefs.map(({ name }) => ({ name, namespace }));
}

function versionsOf(secrets: readonly (StoredObject | undefined)[]): string {
  return secrets.map((secret) => `${secret?.metadata.uid} ${secret?.metadata.resourceVersion}`).join();
}
