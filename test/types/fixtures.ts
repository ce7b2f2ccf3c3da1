import { type Manager, defineKind } from "espalier";
import { z } from "zod";

export declare const manager: Manager;

export const App = defineKind({
  group: "example.com",
  version: "v1",
  kind: "App",
  spec: z.object({
    image: z.string(),
    replicas: z.int().default(1),
    secret: z.string().optional(),
    args: z.array(z.string()),
    labels: z.record(z.string(), z.string()),
  }),
  status: z.object({ url: z.string(), ports: z.array(z.int()), usage: z.object({ cpu: z.int(), memory: z.int() }) }),
});

export const Region = defineKind({
  group: "example.com",
  version: "v1",
  kind: "Region",
  scope: "Cluster",
  spec: z.object({ zones: z.array(z.string()) }),
});
