import { secretData } from "../../api/secret.ts";
import type { ConfigMap, Secret } from "../../kinds/index.ts";
import { type Mutator, composeMutators, stockMutator } from "./compose.ts";
import { metadataMutator } from "./metadata.ts";
import { type Normalisation, syncBy } from "./normal-form.ts";

/** The server decodes base64 and encodes it again, which drops line breaks. What it would refuse stays different. */
const bytes: Normalisation["defaults"][string] = (entries) =>
  Object.fromEntries(
    Object.entries(entries).map(([key, value]) => {
      const text = typeof value === "string" ? value.replaceAll(/[\r\n]/g, "") : "";
      const isBase64 = text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text);
      return [key, isBase64 ? Buffer.from(text, "base64").toString("base64") : text];
    }),
  );

const maps = new Set(["data", "binaryData"]);
const syncConfigMap = syncBy({ zeroIsUnset: new Set(), maps, defaults: { binaryData: bytes } });
const syncSecret = syncBy({ zeroIsUnset: new Set(), maps, defaults: { data: bytes } });

/** The mark can be set, but never taken off. */
const immutable: Mutator<{ immutable?: boolean }> = (draft, desired) => {
  if (desired.immutable) draft.immutable = true;
};

const configMapData: Mutator<ConfigMap> = (draft, desired) => syncConfigMap(draft, desired, "object", ["data"]);
const binaryData: Mutator<ConfigMap> = (draft, desired) => syncConfigMap(draft, desired, "object", ["binaryData"]);

/** Syncs a ConfigMap's labels, annotations and contents. Its properties are its parts, for `composeMutators`. */
export const configMapMutator = stockMutator(
  { apiVersion: "v1", kind: "ConfigMap" },
  composeMutators<ConfigMap>(metadataMutator, configMapData, binaryData, immutable),
  { data: configMapData, binaryData },
);

/** Kubernetes fills these into the Secret of a service account's token, and would do so again each time. */
const TOKEN_KEYS = new Set(["ca.crt", "namespace", "token"]);

const data: Mutator<Secret> = (draft, desired) => {
  const isToken = draft.type === "kubernetes.io/service-account-token";
  const filled = Object.entries(draft.data ?? {}).filter(([key]) => isToken && TOKEN_KEYS.has(key));
  syncSecret(draft, { ...desired, data: { ...Object.fromEntries(filled), ...secretData(desired) } }, "object", [
    "data",
  ]);
};

/** Syncs a Secret's labels, annotations and contents, from `data` and `stringData`. `.data` is the contents alone. */
export const secretMutator = stockMutator(
  { apiVersion: "v1", kind: "Secret" },
  composeMutators<Secret>(metadataMutator, data, immutable),
  { data },
);
