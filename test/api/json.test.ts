import fc from "fast-check";
import { expect, test } from "vitest";
import { deepFreeze, jsonEqual, toDraft, valueAt } from "../../src/api/json.ts";
import { seed } from "../harness/seed.ts";

const nodesOf = (value: unknown): object[] =>
  typeof value === "object" && value !== null ? [value, ...Object.values(value).flatMap(nodesOf)] : [];

test("a frozen value is frozen throughout, and its draft is an equal copy that is frozen nowhere", () => {
  const holds = (text: string) => {
    const frozen = deepFreeze<unknown>(JSON.parse(text));
    const draft = toDraft(frozen);
    expect([nodesOf(frozen).every(Object.isFrozen), nodesOf(draft).some(Object.isFrozen)]).toEqual([true, false]);
    expect([JSON.stringify(draft), jsonEqual(frozen, draft)]).toEqual([JSON.stringify(frozen), true]);
  };
  fc.assert(fc.property(fc.json(), holds), { seed, examples: [['{"__proto__":{"constructor":[{}]}}']] });
});

test("a draft drops what is undefined, and turns a date into text", () => {
  expect(toDraft({ a: undefined, at: new Date(0) })).toStrictEqual({ at: "1970-01-01T00:00:00.000Z" });
});

test.each([
  [{ a: 1, b: 2 }, { b: 2, a: 1 }, true],
  [{ a: undefined }, {}, true],
  [{ a: null }, {}, false],
  [[1, 2], [2, 1], false],
  [[], {}, false],
  [{ constructor: {} }, {}, false],
  [JSON.parse('{"__proto__":{}}'), {}, false],
])("%j equals %j: %s", (a: unknown, b, equal) => {
  expect([jsonEqual(a, b), jsonEqual(b, a)]).toEqual([equal, equal]);
});

test("a path never leads to what an object inherits", () => {
  expect([valueAt({ a: { b: 1 } }, "a", "b"), valueAt({}, "constructor"), valueAt("a", "length")]).toEqual([
    1,
    undefined,
    undefined,
  ]);
});
