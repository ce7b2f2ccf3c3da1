import { expect, test } from "vitest";
import type { Infrastructure } from "../../src/infrastructure/index.ts";
import { FINALIZER, OPERATION, operationFor, triggers } from "../../src/infrastructure/triggers.ts";

interface Facts {
  asked?: string;
  last?: string;
  deleting?: "held" | "released";
  generation?: number;
}

function object({ asked, last, deleting, generation = 1 }: Facts): Infrastructure {
  const [type, state] = last?.split(" ") ?? [];
  return {
    metadata: {
      generation,
      annotations: { [OPERATION]: asked },
      deletionTimestamp: deleting && "2030-01-01T00:00:00Z",
      finalizers: deleting === "held" ? [FINALIZER] : [],
    },
    status: { lastOperation: last && { type, state } },
  } as never;
}

test.each<[Facts, string | undefined]>([
  [{}, "Create"],
  [{ asked: "wait-for-state" }, undefined],
  [{ asked: "wait-for-state", deleting: "held" }, undefined],
  [{ asked: "migrate", deleting: "held" }, "Migrate"],
  [{ asked: "restore", deleting: "held" }, "Delete"],
  [{ deleting: "released" }, undefined],
  [{ asked: "restore" }, "Restore"],
  [{ last: "Create Error" }, "Create"],
  [{ last: "Migrate Processing" }, "Migrate"],
  [{ last: "Restore Error", asked: "reconcile" }, "Restore"],
  [{ last: "Reconcile Error" }, "Reconcile"],
  [{ last: "Create Succeeded" }, "Reconcile"],
  [{ last: "Restore Succeeded" }, "Reconcile"],
  [{ last: "Migrate Succeeded", asked: "reconcile" }, undefined],
  [{ last: "Migrate Succeeded", deleting: "held" }, undefined],
  [{ last: "Migrate Succeeded", asked: "migrate" }, "Migrate"],
  [{ last: "Migrate Succeeded", asked: "restore" }, "Restore"],
])("%j calls for %s", (facts, type) => {
  expect(operationFor(object(facts))).toBe(type);
});

const done = { last: "Create Succeeded" };

test.each<[string, Facts | undefined, Facts, boolean, boolean]>([
  ["finding a new object", undefined, {}, true, true],
  ["finding a finished object", undefined, done, false, true],
  ["finding an unfinished object", undefined, { last: "Create Processing" }, true, true],
  ["finding a request", undefined, { ...done, asked: "reconcile" }, true, true],
  ["finding a terminating object", undefined, { ...done, deleting: "held" }, true, true],
  ["a new spec", done, { ...done, generation: 2 }, false, true],
  ["a new status", { last: "Create Processing" }, { last: "Create Error" }, false, false],
  ["a request", done, { ...done, asked: "migrate" }, true, true],
  ["an unknown request", done, { ...done, asked: "dance" }, false, false],
  ["a deletion with a new status", { last: "Create Processing" }, { ...done, deleting: "held" }, true, true],
  ["a deletion", done, { ...done, deleting: "held" }, true, true],
  [
    "a new status in a deletion",
    { ...done, deleting: "held" },
    { last: "Delete Error", deleting: "held" },
    false,
    false,
  ],
])("%s triggers as in Gardener, with and without the annotation being needed", (_, old, now, ...expected) => {
  const event = { type: old ? "update" : "create", old: old && object(old), object: object(now) } as never;
  expect([triggers(false)(event), triggers(true)(event)]).toEqual(expected);
});
