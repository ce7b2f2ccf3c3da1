import { z } from "zod";
import { defineKind, type Frozen, type Stored } from "../index.ts";

const strings = z.record(z.string(), z.string());
const flag = (description: string) => z.boolean().optional().describe(description);

const entry = z.object({
  apiVersion: z.string().optional(),
  kind: z.string().optional(),
  namespace: z.string().optional(),
  name: z.string().optional(),
  labels: strings.optional(),
  annotations: strings.optional(),
});

const condition = z.object({
  type: z.string(),
  status: z.string().describe("True, False, Unknown or Progressing."),
  reason: z.string(),
  message: z.string(),
  codes: z.array(z.string()).optional(),
  lastTransitionTime: z.string().describe("When the status last changed."),
  lastUpdateTime: z.string().describe("When the reason or the message last changed."),
});

const column = (name: string) =>
  ({ name, type: "string", jsonPath: `.status.conditions[?(@.type=="Resources${name}")].status` }) as const;

/** A bundle of manifests, kept in Secrets, that a controller keeps applied to one cluster. */
export const ManagedResource = defineKind({
  group: "resources.gardener.cloud",
  version: "v1alpha1",
  kind: "ManagedResource",
  shortNames: ["mr"],
  description: "A bundle of manifests that is kept applied, healthy and pruned in one cluster.",
  spec: z.object({
    secretRefs: z
      .array(z.object({ name: z.string().default("") }))
      .describe("Secrets of this namespace whose values are the manifests."),
    class: z.string().optional().describe("Picks the controller. Empty means resources."),
    injectLabels: strings.optional().describe("Added to each object, its Pod template and its claim templates."),
    forceOverwriteLabels: flag("Removes the labels that others have added."),
    forceOverwriteAnnotations: flag("Removes the annotations that others have added."),
    keepObjects: flag("The objects outlive this one, and a change of its class or cluster."),
    equivalences: z
      .array(z.array(z.object({ group: z.string(), kind: z.string() })))
      .optional()
      .describe("Lists of kinds that are names for the same objects."),
    deletePersistentVolumeClaims: flag("Deletes a StatefulSet's claims along with it."),
  }),
  status: z.object({
    resources: z.array(entry).describe("The objects that may exist because of this bundle."),
    secretsDataChecksum: z.string().describe("Of the manifests that were last applied in full."),
    conditions: z.array(condition),
  }),
  printerColumns: [
    { name: "Class", type: "string", jsonPath: ".spec.class" },
    column("Applied"),
    column("Healthy"),
    column("Progressing"),
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
  ],
});

export type ManagedResource = Stored<typeof ManagedResource>;
export type BundleSpec = ManagedResource["spec"];
export type BundleCondition = Frozen<z.output<typeof condition>>;
