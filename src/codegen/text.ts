// Every piece of a schema that reaches generated code passes through here, so that it stays text.

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** A JSON value as source text. */
export function literal(value: unknown): string {
  return JSON.stringify(value).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/** The name of a field in a type. */
export function propertyName(name: string): string {
  return IDENTIFIER.test(name) ? name : literal(name);
}

/** The name of a type or a value. Its capital keeps it clear of every reserved word. */
export function identifier(name: string): string {
  if (/^[A-Z][A-Za-z0-9]*$/.test(name)) return name;
  throw new Error(`cannot name a type ${literal(name)}: it must be letters and digits, and start with a capital`);
}

/** `rbac.authorization` as `RbacAuthorization`. */
export function pascalCase(text: string): string {
  return text
    .split(/[^A-Za-z0-9]+/)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
}

/** A doc comment that ends in a line break, or nothing for no text. */
export function docComment(text: string | undefined, indent = ""): string {
  if (!text?.trim()) return "";
  const lines = text
    .trim()
    .replaceAll("*/", "*\\/")
    // A tag means something to the compiler: `stripInternal` drops the declaration under one.
    .replaceAll(/(?<=^|[\s{])@|@(?=internal)/g, "&#64;")
    .split(LINE_BREAK);
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return `${indent}/**\n${lines.map((line) => `${indent} * ${line}`.trimEnd()).join("\n")}\n${indent} */\n`;
}

/** Orders by code unit, so that output does not depend on the locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
