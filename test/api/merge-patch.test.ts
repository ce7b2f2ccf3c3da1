import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { deepFreeze, type JsonObject } from "../../src/api/json.ts";
import { mergePatchBetween, mergePatched } from "../../src/api/merge-patch.ts";
import { defineKind } from "../../src/index.ts";
import { installKinds } from "../../src/testing/index.ts";
import { workspace } from "../harness/operator.ts";
import { seed } from "../harness/seed.ts";

const key = fc.constantFrom("a", "b", "", "__proto__", "constructor");
/** With no `null` as the value of a field, which a merge patch cannot express. */
const { object } = fc.letrec<{ value: unknown; object: JsonObject }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(0, 1, "", false),
    tie("object"),
    fc.array(tie("value"), { maxLength: 2 }),
  ),
  object: fc
    .array(fc.tuple(key, tie("value")), { maxLength: 4 })
    .map((entries) => deepFreeze(Object.fromEntries(entries))),
}));

/** JSON with its keys in order. The matchers of the test runner are misled by a key such as `constructor`. */
function text(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([name, field]) => `${JSON.stringify(name)}:${text(field)}`);
  return Array.isArray(value) ? `[${entries.join()}]` : `{${entries.sort().join()}}`;
}

test("the patch between two objects turns one into the other, and there is none between equal ones", () => {
  const holds = (from: JsonObject, to: JsonObject) => {
    const patch = mergePatchBetween(from, to);
    expect(text(mergePatched(from, patch ?? {}))).toBe(text(to));
    expect(patch === undefined).toBe(text(from) === text(to));
  };
  fc.assert(fc.property(object, object, holds), { seed, numRuns: 2000 });
});

test("a patch names only what differs, a list whole, and a removal as null", () => {
  const from = { same: { a: 1 }, deep: { same: 1, b: 1 }, list: [1, 2], gone: 1, unset: 1 };
  const to = { same: { a: 1 }, deep: { same: 1, b: 2 }, list: [1], unset: undefined, never: null };
  expect(mergePatchBetween(from, to)).toStrictEqual({ deep: { b: 2 }, list: [1], gone: null, unset: null });
});

test("the server makes the same of a patch", async () => {
  const spec = z.object({ free: z.looseObject({}) });
  const Blob = defineKind({ group: "merge.test.espalier.dev", version: "v1", kind: "Blob", spec });
  const { cluster, admin, at } = await workspace();
  await installKinds(cluster, [Blob]);
  let stored = await admin.apply(Blob.of({ metadata: at("a"), spec: { free: {} } }));
  const holds = async (free: JsonObject) => {
    const body = { spec: mergePatchBetween(stored.spec, { free }) };
    stored = await admin.patch(stored, { type: "merge", body });
    expect(text(stored.spec.free)).toBe(text(free));
  };
  await fc.assert(fc.asyncProperty(object, holds), { seed, numRuns: 100 });
});
