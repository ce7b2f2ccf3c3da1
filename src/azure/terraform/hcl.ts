import { hclString } from "../../infrastructure/index.ts";

/** Code of our own, such as a reference. Every plain string is written as text, so users' input cannot become code. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Value = string | number | boolean | Code | readonly Value[];

/** What is `undefined` is left out, and an object is a nested block. */
export interface Body {
  readonly [name: string]: Value | Body | undefined;
}

export function block(header: string, body: Body, indent = ""): string {
  const lines = Object.entries(body).flatMap(([name, value]) => {
    if (value === undefined) return [];
    return isValue(value) ? `${indent}  ${name} = ${write(value)}\n` : block(name, value, `${indent}  `);
  });
  return `${indent}${header} {\n${lines.join("")}${indent}}\n`;
}

function isValue(value: Value | Body): value is Value {
  return typeof value !== "object" || value instanceof Code || Array.isArray(value);
}

function write(value: Value): string {
  if (typeof value === "string") return hclString(value);
  if (typeof value !== "object") return String(value);
  return value instanceof Code ? value.text : `[${value.map(write).join(", ")}]`;
}
