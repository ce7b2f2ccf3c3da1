import type * as z from "zod/v4/core";
import { quotePattern, regexChecks } from "./regex.ts";
import type { Schema } from "./schema.ts";

/** Throws, saying what a CRD cannot express at the field at hand and what to do instead. */
export type Refuse = (what: string, mend: string) => never;

export const USE_A_RULE = 'write a CEL rule, as in .meta({ rules: [{ rule: "self.min <= self.max" }] })';
export const DO_IT_IN_CODE = "describe the value as it is stored, and convert it in the controller";

type CheckDef = z.$ZodChecks["_zod"]["def"];
type FormatDef = z.$ZodCheckStringFormatDef &
  Partial<
    Pick<z.$ZodURLDef, "hostname" | "protocol" | "normalize"> &
      Pick<z.$ZodISODateTimeDef, "local" | "precision"> & { prefix: string; suffix: string }
  >;

const INTEGER_FORMATS: Record<string, Schema> = {
  safeint: { format: "int64", minimum: Number.MIN_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER },
  int32: { format: "int32", minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
  uint32: { format: "int64", minimum: 0, maximum: 2 ** 32 - 1 },
};
const FLOAT32_MAX = 3.4028234663852886e38;

/** Formats that zod checks by code, or by a regex that RE2 cannot run. */
const FORMAT_PATTERNS: Record<string, string> = {
  base64: "^(?:[0-9a-zA-Z+/]{4})*(?:[0-9a-zA-Z+/]{2}==|[0-9a-zA-Z+/]{3}=)?$",
  base64url: "^(?:[0-9a-zA-Z_-]{4})*(?:[0-9a-zA-Z_-]{2,3})?$",
};
const COMPUTED_FORMATS = new Set(["credit_card", "emoji", "iban", "jwt"]);

/** `base` with the checks of a zod schema added: bounds, lengths, formats and patterns. */
export function withChecks(base: Schema, schema: z.$ZodType, refuse: Refuse): Schema {
  const result = { ...base };
  const { def } = schema._zod;
  // A format such as z.int() is a schema and its own first check.
  const checks = [...("check" in def ? [def] : []), ...(def.checks ?? []).map((check) => check._zod.def)];
  for (const check of checks) addCheck(result, check as CheckDef, refuse);
  if (result.type === "integer") roundBounds(result);
  return result;
}

/** Adds checks on a value. A schema has room for one pattern, so further ones go under `allOf`. */
export function addValueChecks(schema: Schema, checks: Schema[]): void {
  for (const check of checks) {
    if (Object.keys(check).some((key) => key in schema)) schema.allOf = [...(schema.allOf ?? []), check];
    else Object.assign(schema, check);
  }
}

export function patternChecks(regex: RegExp, refuse: Refuse): Schema[] {
  return regexChecks(regex, (what) => refuse(what, "the API server's patterns are RE2, so write the regex without it"));
}

function addCheck(schema: Schema, check: CheckDef, refuse: Refuse): void {
  const name: string = check.check;
  if (name === "describe" || name === "meta") return;
  if (name === "custom") refuse("a refinement", USE_A_RULE);
  switch (check.check) {
    case "greater_than":
      return raiseMinimum(schema, Number(check.value), !check.inclusive);
    case "less_than":
      return lowerMaximum(schema, Number(check.value), !check.inclusive);
    case "multiple_of":
      if (!Number.isInteger(check.value) || check.value <= 0) {
        refuse("a multiple of a fraction", "count in a smaller unit, with z.int()");
      }
      return addValueChecks(schema, [{ multipleOf: Number(check.value) }]);
    case "number_format":
      return addNumberFormat(schema, check.format);
    case "min_length":
      return limitLength(schema, check.minimum, Infinity);
    case "max_length":
      return limitLength(schema, 0, check.maximum);
    case "length_equals":
      return limitLength(schema, check.length, check.length);
    case "string_format":
      return addValueChecks(schema, formatChecks(check, refuse));
    case "overwrite":
      return refuse("a rewrite such as .trim() or .toLowerCase()", "refuse the unwanted form with .regex() instead");
    default:
      return refuse(`the check "${name}"`, USE_A_RULE);
  }
}

function addNumberFormat(schema: Schema, name: string): void {
  const integer = INTEGER_FORMATS[name];
  if (integer?.format) Object.assign(schema, { type: "integer", format: integer.format });
  const { minimum = -Infinity, maximum = Infinity } =
    name === "float32" ? { minimum: -FLOAT32_MAX, maximum: FLOAT32_MAX } : (integer ?? {});
  raiseMinimum(schema, minimum, false);
  lowerMaximum(schema, maximum, false);
}

function raiseMinimum(schema: Schema, value: number, exclusive: boolean): void {
  const { minimum = -Infinity } = schema;
  if (value < minimum || value === -Infinity) return;
  if (value > minimum) delete schema.exclusiveMinimum;
  if (exclusive) schema.exclusiveMinimum = true;
  schema.minimum = value;
}

function lowerMaximum(schema: Schema, value: number, exclusive: boolean): void {
  const { maximum = Infinity } = schema;
  if (value > maximum || value === Infinity) return;
  if (value < maximum) delete schema.exclusiveMaximum;
  if (exclusive) schema.exclusiveMaximum = true;
  schema.maximum = value;
}

/** The server refuses every value of an integer field whose bound is a fraction. */
function roundBounds(schema: Schema): void {
  if (schema.minimum !== undefined) raiseMinimum(schema, Math.ceil(schema.minimum), false);
  if (schema.maximum !== undefined) lowerMaximum(schema, Math.floor(schema.maximum), false);
}

function limitLength(schema: Schema, min: number, max: number): void {
  const [minKey, maxKey] =
    schema.type === "array" ? (["minItems", "maxItems"] as const) : (["minLength", "maxLength"] as const);
  if (min > (schema[minKey] ?? 0)) schema[minKey] = min;
  if (max < (schema[maxKey] ?? Infinity)) schema[maxKey] = max;
}

function formatChecks(check: FormatDef, refuse: Refuse): Schema[] {
  const { format, pattern } = check;
  if (format === "url") return [{ pattern: urlPattern(check, refuse) }];
  if (format === "duration") return [{ pattern: durationPattern() }];
  if (check.prefix !== undefined) return [{ pattern: `^${quotePattern(check.prefix)}` }];
  if (check.suffix !== undefined) return [{ pattern: `${quotePattern(check.suffix)}$` }];
  if (Object.hasOwn(FORMAT_PATTERNS, format)) return [{ pattern: FORMAT_PATTERNS[format] ?? "" }];
  if (!pattern || COMPUTED_FORMATS.has(format)) {
    return refuse(`the string format "${format}"`, "use z.string(), with .regex() if a pattern will do");
  }
  const checks = patternChecks(pattern, refuse);
  // With a format, CEL rules see a timestamp rather than a string.
  if (format === "date") checks.push({ format });
  if (format === "datetime" && !check.local && check.precision !== -1) checks.push({ format: "date-time" });
  return checks;
}

function durationPattern(): string {
  const atLeastOne = (...parts: string[]) =>
    `(?:${parts.map((part, i) => [part, ...parts.slice(i + 1).map((later) => `(?:${later})?`)].join("")).join("|")})`;
  const time = atLeastOne("\\d+H", "\\d+M", "\\d+(?:[.,]\\d+)?S");
  return `^P(?:\\d+W|${atLeastOne("\\d+Y", "\\d+M", "\\d+D", `T${time}`)})$`;
}

/** zod asks the URL parser, which no pattern equals. This one takes the usual `scheme://host` forms that it parses. */
function urlPattern({ protocol, hostname, normalize }: FormatDef, refuse: Refuse): string {
  if (normalize) refuse("a URL that is normalised", DO_IT_IN_CODE);
  const schemes = protocol && !protocol.flags && /^\^([a-z\d?]+|\((?:\?:)?[a-z\d?|]+\))\$$/.exec(protocol.source)?.[1];
  if (protocol && !schemes) refuse("this protocol pattern", "list the schemes, as in /^(https|oci)$/");
  // z.httpUrl() and z.regexes.domain
  const domainOnly = hostname?.source.includes(
    String.raw`([a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?\.)+[a-zA-Z]{2,`,
  );
  if (hostname && !domainOnly) refuse("a hostname pattern on a URL", "use z.url().regex() for the whole URL");

  const octet = "(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  const groups = (range: string) => `(?:[\\da-fA-F]{1,4}(?::[\\da-fA-F]{1,4}){${range}})`;
  const shortened = [0, 1, 2, 3, 4, 5].map((n) => `${groups(`${n}`)}::${groups(`0,${5 - n}`)}?`);
  const ipv6 = [groups("7"), `::${groups("0,6")}?`, ...shortened].join("|");
  const host = domainOnly
    ? "(?:[a-zA-Z\\d](?:[a-zA-Z\\d-]{0,61}[a-zA-Z\\d])?\\.)+[a-zA-Z]{2,63}"
    : `(?:[\\w-]+\\.)*[a-zA-Z_][\\w-]*\\.?|(?:${octet}\\.){3}${octet}|\\[(?:${ipv6})\\]`;
  const port = "(?:[1-5]?\\d{1,4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d|6553[0-5])";
  return `^${schemes || "[a-zA-Z][a-zA-Z\\d+.-]*"}://(?:[\\w.~%!$&'()*+,;=:-]*@)?(?:${host})(?::${port})?(?:[/?#]\\S*)?$`;
}
