import { type ErrorCode, type ParsedNode, isAlias, isMap, isScalar, isSeq, parseAllDocuments } from "yaml";
import { type JsonObject, isJsonObject, setField } from "./json.ts";

/** The most YAML that is read at once, in bytes. A kubeconfig of 200 clusters takes about one MiB. */
export const LARGEST_YAML = 16 * 2 ** 20;

/** How much aliases may add to a text, in characters and values. A few lines of them can otherwise fill the heap. */
const LARGEST_EXPANSION = LARGEST_YAML;
const DEEPEST_NESTING = 200;

// The parser's own messages quote the text, which may be a Secret's.
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "a backslash in double quotes starts no known escape; double it, or use single quotes",
  BAD_INDENT: "the indentation is uneven, or a bracket is not closed",
  BAD_SCALAR_START: "a value starts with a reserved character; put it in quotes",
  BLOCK_AS_IMPLICIT_KEY: 'the indentation is uneven, or a value that holds ": " lacks quotes',
  MISSING_CHAR: "a quote, colon, comma, dash or space is missing",
  MULTILINE_IMPLICIT_KEY: "a key lacks its colon, or a long value was broken across lines",
  RESOURCE_EXHAUSTION: `values are nested more than ${DEEPEST_NESTING} deep`,
  TAB_AS_INDENT: "it is indented with a tab; use spaces",
};

/**
 * The documents of a YAML or JSON text as plain JSON, without the empty ones. It reads YAML 1.1 as Kubernetes does:
 * `yes` is true, `0644` is octal, times stay strings, `<<` merges, and the last of two equal keys wins.
 * An error names `source` and the line, and never quotes the text.
 */
export function parseYamlDocuments(text: string, source: string): unknown[] {
  if (text.includes("\0")) throw new Error(`${source} is not UTF-8 text; save it as UTF-8`);
  if (Buffer.byteLength(text) > LARGEST_YAML) {
    throw new Error(`${source} is larger than ${LARGEST_YAML / 2 ** 20} MiB; split it`);
  }
  const lines = text.replace(/^\uFEFF/, "").replaceAll(/\r\n?/g, "\n");
  const invalid = (offset: number, problem: string) =>
    new Error(`${source} is not valid YAML at line ${lines.slice(0, offset).split("\n").length}: ${problem}`);

  const converter = new Converter(invalid);
  return parseAllDocuments(lines, { schema: "failsafe", uniqueKeys: false, prettyErrors: false })
    .map(({ contents, errors: [error] }) => {
      if (error) throw invalid(error.pos[0], PROBLEMS[error.code] ?? "check its indentation, quotes and brackets");
      return converter.convert(contents, 0);
    })
    .filter((document) => document !== null);
}

/** Stands in for the library's conversion, which counts aliases but not their size, and lets them form cycles. */
class Converter {
  readonly #invalid: (offset: number, problem: string) => Error;
  readonly #anchors = new Map<string, unknown>();
  #expansion = 0;

  constructor(invalid: (offset: number, problem: string) => Error) {
    this.#invalid = invalid;
  }

  convert(node: ParsedNode | null, depth: number): unknown {
    if (!node) return null;
    const [offset] = node.range;
    this.#checkDepth(depth, offset);
    if (isAlias(node)) {
      if (this.#anchors.has(node.source)) return this.#copy(this.#anchors.get(node.source), depth, offset);
      throw this.#invalid(offset, 'an alias has no finished anchor before it; quote a value that starts with "*"');
    }
    let value: unknown;
    if (isScalar(node)) value = scalarOf(node.source, node.type === "PLAIN", node.tag);
    else if (isSeq(node)) value = node.items.map((item) => this.convert(item, depth + 1));
    else if (isMap(node)) {
      const object: JsonObject = (value = {});
      for (const pair of node.items)
        this.#assign(object, pair.key, this.convert(pair.key, depth + 1), this.convert(pair.value, depth + 1));
    }
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw this.#invalid(offset, "JSON cannot hold this number; put it in quotes");
    }
    if (node.anchor) this.#anchors.set(node.anchor, value);
    return value;
  }

  #assign(object: JsonObject, keyNode: ParsedNode, key: unknown, value: unknown): void {
    const [offset] = keyNode.range;
    if (key === "<<" && isScalar(keyNode) && keyNode.type === "PLAIN") {
      for (const merged of [value].flat().reverse()) {
        if (!isJsonObject(merged)) throw this.#invalid(offset, '"<<" takes a map or a list of maps');
        for (const name of Object.keys(merged)) setField(object, name, merged[name]);
      }
    } else if (typeof key === "string" || typeof key === "number" || typeof key === "boolean") {
      setField(object, String(key), value);
    } else {
      throw this.#invalid(offset, "a key is empty, a list or a map; look for a {{ template }} that was not filled in");
    }
  }

  #copy(value: unknown, depth: number, offset: number): unknown {
    this.#checkDepth(depth, offset);
    // A value takes about as much room as 16 characters.
    this.#expansion += 16 + (typeof value === "string" ? value.length : 0);
    if (this.#expansion > LARGEST_EXPANSION) {
      throw this.#invalid(offset, `aliases expand to more than ${LARGEST_EXPANSION / 2 ** 20} MiB; use fewer`);
    }
    if (Array.isArray(value)) return value.map((item) => this.#copy(item, depth + 1, offset));
    if (!isJsonObject(value)) return value;
    const object: JsonObject = {};
    for (const key of Object.keys(value)) {
      this.#expansion += key.length;
      setField(object, key, this.#copy(value[key], depth + 1, offset));
    }
    return object;
  }

  #checkDepth(depth: number, offset: number): void {
    if (depth > DEEPEST_NESTING) throw this.#invalid(offset, `values are nested more than ${DEEPEST_NESTING} deep`);
  }
}

function scalarOf(text: string, plain: boolean, tag: string | undefined): unknown {
  if (tag === "tag:yaml.org,2002:binary") return Buffer.from(text, "base64").toString();
  if (tag === undefined ? !plain : !/^tag:yaml\.org,2002:(null|bool|int|float)$/.test(tag)) return text;
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  if (/^(y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return true;
  if (/^(n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return false;
  if (/^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(text)) return Number.NaN;
  return /^[-+.\d]/.test(text) ? (numberOf(text.replaceAll("_", "")) ?? text) : text;
}

function numberOf(text: string): number | undefined {
  const sign = text.startsWith("-") ? -1 : 1;
  const digits = text.replace(/^[-+]/, "");
  if (/^(0[0-7]+|0o[0-7]+|0x[\da-f]+|0b[01]+)$/i.test(digits)) {
    const whole = Number(digits.replace(/^0(?=\d)/, "0o"));
    if (whole < 2 ** 64) return sign * whole;
  }
  const decimal = /^(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits) ? Number(text) : Number.NaN;
  // What overflows, such as the commit 123e4567, stays a string.
  return Number.isFinite(decimal) ? decimal : undefined;
}
