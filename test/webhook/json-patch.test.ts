import fc from "fast-check";
import { expect, test } from "vitest";
import { type JsonObject, setField } from "../../src/api/json.ts";
import type { JsonPatchStep } from "../../src/client/options.ts";
import { jsonPatchBetween } from "../../src/webhook/json-patch.ts";

function patched(before: unknown, steps: JsonPatchStep[]): unknown {
  const root = JSON.parse(JSON.stringify({ "": before })) as JsonObject;
  for (const { op, path, value } of steps) {
    const keys = path.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = keys.pop()!;
    const parent = keys.reduce((at, key) => at[key] as JsonObject, root);
    if (Array.isArray(parent)) parent.splice(Number(last), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    else if (op === "remove") delete parent[last];
    else setField(parent, last, value);
  }
  return root[""];
}

test("the patch between any two values turns the first into the second", () => {
  const key = fc.constantFrom("a", "b/c", "~1", "", "-", "constructor");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(0, 1, "", null, false),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(key, tie("value"), { noNullPrototype: true }),
    ),
  }));
  const holds = (before: unknown, after: unknown) =>
    void expect(patched(before, jsonPatchBetween(before, after))).toEqual(after);
  fc.assert(fc.property(value, value, holds), { numRuns: 500 });
});

test("what is equal is not in the patch", () => {
  const [a, b] = [{ big: 2 ** 62 }, { name: "b" }];
  expect(jsonPatchBetween({ list: [a, b], c: 1 }, { list: [{}, a, b], c: 1 })).toEqual([
    { op: "add", path: "/list/0", value: {} },
  ]);
  expect(jsonPatchBetween([a, b], [a])).toEqual([{ op: "remove", path: "/1" }]);
});
