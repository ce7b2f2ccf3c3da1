import { z } from "zod";
import { type Stored, defineKind } from "../index.ts";

const API = { group: "extensions.gardener.cloud", version: "v1alpha1" } as const;
const AGE = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" } as const;

const time = z.iso.datetime({ offset: true });
const texts = z.array(z.string());
const embedded = z.looseObject({});

/** Gardener's request for a cluster's network. */
export const Infrastructure = defineKind({
  ...API,
  kind: "Infrastructure",
  shortNames: ["infra"],
  description: "The cloud resources that a cluster needs before it can have machines.",
  spec: z.object({
    type: z.string().describe("Chooses the controller, such as azure."),
    class: z
      .string()
      .meta({
        description: "Chooses among controllers of one type. Without it, the class is shoot.",
        rules: [{ rule: "self == oldSelf", message: "the class cannot change" }],
      })
      .optional(),
    region: z.string(),
    secretRef: z
      .object({ name: z.string().optional(), namespace: z.string().optional() })
      .describe("The Secret with the cloud's credentials."),
    providerConfig: embedded.describe("What to build, in the provider's own format.").optional(),
    sshPublicKey: z.string().optional(),
  }),
  status: z.object({
    lastOperation: z.object({
      type: z.string(),
      state: z.string(),
      progress: z.int32(),
      description: z.string(),
      lastUpdateTime: time,
    }),
    lastError: z.object({
      description: z.string(),
      codes: texts.optional(),
      lastUpdateTime: time.optional(),
      taskID: z.string().optional(),
    }),
    providerStatus: embedded.describe("What was built, in the provider's own format."),
    state: embedded.describe("What another control plane needs to take this object over."),
    egressCIDRs: texts,
    // No operation writes the rest, but Gardener may.
    nodesCIDR: z.string(),
    networking: z.object({ nodes: texts.optional(), pods: texts.optional(), services: texts.optional() }),
    resources: z.array(embedded),
    conditions: z.array(embedded),
  }),
  printerColumns: [
    { name: "Type", type: "string", jsonPath: ".spec.type" },
    { name: "Region", type: "string", jsonPath: ".spec.region" },
    { name: "Status", type: "string", jsonPath: ".status.lastOperation.state" },
    { name: "Progress", type: "integer", jsonPath: ".status.lastOperation.progress" },
    AGE,
  ],
});
export type Infrastructure = Stored<typeof Infrastructure>;

/** Gardener's kind `Cluster`, under a name that leaves that one to the connection. It is named after a namespace. */
export const ShootCluster = defineKind({
  ...API,
  kind: "Cluster",
  scope: "Cluster",
  description: "The Shoot, CloudProfile and Seed behind the namespace of the same name.",
  spec: z.object({ cloudProfile: embedded, shoot: embedded, seed: embedded.optional() }),
  printerColumns: [AGE],
});
export type ShootCluster = Stored<typeof ShootCluster>;
