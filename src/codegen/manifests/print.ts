import { Document, isScalar, isSeq, visit } from "yaml";
import type { KubeObject } from "../../api/object.ts";

// Kubernetes refuses these, or takes them for line breaks.
const NOT_PLAIN = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** So that a reviewer takes in a rule at a glance. */
const IN_ONE_LINE = new Set<unknown>(["apiGroups", "resources", "resourceNames", "verbs"]);

/** One document an object, that YAML 1.1 and 1.2 read alike. */
export function printObjects(objects: readonly KubeObject[]): string {
  return objects.map(printObject).join("");
}

function printObject({ apiVersion, kind, metadata, ...rest }: KubeObject): string {
  const { name, namespace, ...more } = metadata;
  const ordered = { apiVersion, kind, metadata: { name, namespace, ...more }, ...rest };
  const document = new Document(ordered, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && IN_ONE_LINE.has(key.value) && isSeq(value)) value.flow = true;
    },
    Scalar(_, node) {
      if (typeof node.value === "string" && (node.value === "<<" || node.value.search(NOT_PLAIN) >= 0))
        node.type = "QUOTE_DOUBLE";
    },
  });
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return `---\n${text.replace(NOT_PLAIN, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)}`;
}
