import { fieldOf, isJsonObject, type JsonObject, jsonEqual } from "../api/json.ts";
import type { JsonPatchStep } from "../client/options.ts";

/**
 * The steps of RFC 6902 that turn `before` into `after`. What is equal is never sent back, so an integer that is too
 * large for JavaScript survives beside a change.
 */
export function jsonPatchBetween(before: unknown, after: unknown, path = ""): JsonPatchStep[] {
  if (Array.isArray(before) && Array.isArray(after)) return betweenLists(before, after, path);
  if (isJsonObject(before) && isJsonObject(after)) return betweenObjects(before, after, path);
  return before === after ? [] : [{ op: "replace", path, value: after ?? null }];
}

function betweenObjects(before: JsonObject, after: JsonObject, path: string): JsonPatchStep[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key): JsonPatchStep[] => {
    const [old, value] = [fieldOf(before, key), fieldOf(after, key)];
    const at = `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    if (value === undefined) return old === undefined ? [] : [{ op: "remove", path: at }];
    return old === undefined ? [{ op: "add", path: at, value }] : jsonPatchBetween(old, value, at);
  });
}

function betweenLists(before: unknown[], after: unknown[], path: string): JsonPatchStep[] {
  // With the common end set aside, an item that is put in front is one step.
  let [had, has] = [before.length, after.length];
  while (had !== has && had > 0 && has > 0 && jsonEqual(before[had - 1], after[has - 1]))
    [had, has] = [had - 1, has - 1];
  const kept = Math.min(had, has);
  return [
    ...before.slice(0, kept).flatMap((item, i) => jsonPatchBetween(item, after[i], `${path}/${i}`)),
    ...before.slice(kept, had).map(() => ({ op: "remove" as const, path: `${path}/${kept}` })),
    ...after
      .slice(kept, has)
      .map((item, i) => ({ op: "add" as const, path: `${path}/${kept + i}`, value: item ?? null })),
  ];
}
