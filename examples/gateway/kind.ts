import { type Stored, defineKind } from "espalier";
import { z } from "zod";

const count = z.int32().min(1);

export const Gateway = defineKind({
  group: "gateway.example.com",
  version: "v1",
  kind: "Gateway",
  description: "An API gateway: its Pods, and the way to them.",
  spec: z.object({
    image: z.string().min(1),
    configSecret: z.string().min(1).describe("A Secret with the key config.json. A change to it rolls the Pods."),
    logLevel: z.enum(["debug", "info", "warn", "error"]).default("info"),
    replicas: z.int32().min(0).default(1).describe("Without effect under autoscaling."),
    autoscaling: z
      .object({ min: count.default(1), max: count.default(5), cpuPercent: count.default(85) })
      .meta({ rules: [{ rule: "self.min <= self.max", message: "min is above max" }] })
      .optional(),
    disruptionBudget: z.boolean().default(false).describe("Lets a drain take only one Pod at a time."),
    expose: z
      .object({ host: z.hostname(), tlsSecret: z.string().optional(), ingressClass: z.string().optional() })
      .describe("Makes it reachable from outside the cluster.")
      .optional(),
  }),
  status: z.object({ image: z.string(), readyReplicas: z.int32(), url: z.string() }),
  rules: [
    // Its Service is named after it.
    { rule: "self.metadata.name.matches('^[-a-z0-9]{1,55}$')", message: "use up to 55 letters, digits and dashes" },
  ],
  printerColumns: [
    { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
    { name: "URL", type: "string", jsonPath: ".status.url" },
    { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
  ],
});

export type Gateway = Stored<typeof Gateway>;
