import { z } from "zod";
import { defineKind } from "../../src/index.ts";
import { conversion } from "../../src/webhook/index.ts";

/** A kind with three versions, and its conversion. */
export function poolIn(group: string) {
  const Pool = defineKind({
    group,
    version: "v1",
    kind: "Pool",
    spec: z.object({ min: z.int(), max: z.int() }),
    status: z.object({ size: z.int() }),
    versions: {
      v1alpha1: { spec: z.object({ range: z.string() }), status: z.object({ machines: z.int() }) },
      v1beta1: { spec: z.object({ min: z.int(), spare: z.int() }), status: z.object({ size: z.int() }) },
    },
  });
  const webhook = conversion(Pool, {
    v1alpha1: {
      toStored({ spec, status }) {
        const [min, max] = spec.range.split("-").map(Number);
        if (min === undefined || max === undefined) throw new Error("write the range as MIN-MAX");
        return { spec: { min, max }, status: { size: status?.machines } };
      },
      fromStored: ({ spec, status }) => ({
        spec: { range: `${spec.min}-${spec.max}` },
        status: { machines: status?.size },
      }),
    },
    v1beta1: {
      toStored: ({ spec, metadata }) => ({
        spec: { min: spec.min, max: spec.min + spec.spare },
        metadata: { annotations: { ...metadata.annotations, from: "v1beta1" } },
      }),
      fromStored: ({ spec }) => ({ spec: { min: spec.min, spare: spec.max - spec.min } }),
    },
  });
  return { Pool, webhook };
}
