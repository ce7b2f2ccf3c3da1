import type * as z from "zod/v4/core";
import { fieldOf, isJsonObject } from "./json.ts";

const MAX_REPORTED = 5;

/** How a value breaks a schema, by field path and without values. Unknown fields pass: a newer CRD may have them. */
export function findProblems(schema: z.$ZodType, value: unknown, path: string): string | undefined {
  return summarise(check(schema, value, path).problems);
}

/** The same for a stored value, whose type also promises that the server has filled in the defaults. */
export function findStoredProblems(schema: z.$ZodType, value: unknown, path: string): string | undefined {
  const { problems, parsed } = check(schema, value, path);
  const unfilled = addedFields(value, parsed).map(
    (field) => `${path}${field}: its default is not filled in, so the cluster's CRD needs an update`,
  );
  return summarise([...problems, ...unfilled]);
}

function check(schema: z.$ZodType, value: unknown, path: string): { problems: string[]; parsed?: unknown } {
  const result = schema["~standard"].validate(value);
  if (result instanceof Promise) {
    // Only a check that threw leads here, since those that are async were refused at definition.
    result.catch(() => {});
    return { problems: [`${path}: the schema could not be checked`] };
  }
  if (!result.issues) return { problems: [], parsed: result.value };
  const problems = (result.issues as z.$ZodIssue[])
    .filter((issue) => issue.code !== "unrecognized_keys")
    .map((issue) => `${path}${issue.path.map(step).join("")}: ${issue.message}`);
  return { problems };
}

function addedFields(value: unknown, parsed: unknown): string[] {
  if (parsed === value || parsed === undefined) return [];
  if (value === undefined) return [""];
  const below = (key: PropertyKey, before: unknown, after: unknown) =>
    addedFields(before, after).map((rest) => step(key) + rest);
  if (Array.isArray(value) && Array.isArray(parsed)) return parsed.flatMap((item, i) => below(i, value[i], item));
  if (!isJsonObject(value) || !isJsonObject(parsed)) return [];
  return Object.keys(parsed).flatMap((key) => below(key, fieldOf(value, key), parsed[key]));
}

function step(key: PropertyKey): string {
  return typeof key === "string" && /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

function summarise(problems: string[]): string | undefined {
  if (problems.length === 0) return undefined;
  const more = problems.length > MAX_REPORTED ? [`and ${problems.length - MAX_REPORTED} more`] : [];
  return [...problems.slice(0, MAX_REPORTED), ...more].join("; ");
}
