import { statSync } from "node:fs";
import { register } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { valueAt } from "../api/json.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { toError } from "../support/errors.ts";
import { Manager } from "./manager.ts";

const TYPESCRIPT = /\.m?tsx?$/;
const EXAMPLE = "export default function ({ cluster }) { return new Manager({ name, cluster }); }";
const OUR_FOLDER = fileURLToPath(new URL("..", import.meta.url));

/**
 * A loader hook that makes TypeScript an ES module also where package.json says CommonJS, as `npm init` has it.
 * tsx alone would turn it into CommonJS, in which Espalier and top-level `await` fail to load.
 */
const AS_MODULE = `data:text/javascript,${encodeURIComponent(String.raw`
  export async function resolve(specifier, context, next) {
    const resolved = await next(specifier, context);
    return /^file:[^?]*\.tsx?(\?|$)/.test(resolved.url) ? { ...resolved, format: "module-typescript" } : resolved;
  }
`)}`;

/** Loads an operator's module, and calls its default export. */
export async function buildManager(path: string, cluster: Cluster): Promise<Manager> {
  const build = await defaultExportOf(path);
  if (typeof build !== "function") throw new Error(`${path} has no function as its default export; write: ${EXAMPLE}`);
  let manager: unknown;
  try {
    manager = await (build as (context: { cluster: Cluster }) => unknown)({ cluster });
  } catch (error) {
    throw new Error(`cannot build the manager of ${path}: ${inOneLine(error)}`, { cause: error });
  }
  if (manager instanceof Manager) return manager;
  const isNamesake = (manager as object | undefined)?.constructor?.name === Manager.name;
  throw new Error(
    isNamesake
      ? `${path} imports another copy of Espalier than this command's; run it with npx espalier in its project`
      : `the default export of ${path} must return a Manager; write: ${EXAMPLE}`,
  );
}

async function defaultExportOf(path: string): Promise<unknown> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw new Error(`cannot load ${path}: there is no such file`);
  }
  // The loader costs a thread and its memory, so JavaScript goes without.
  const isTypeScript = TYPESCRIPT.test(path);
  try {
    if (isTypeScript) {
      register(AS_MODULE);
      (await import("tsx/esm/api")).register();
    }
    const module = (await import(pathToFileURL(resolve(path)).href)) as { default?: unknown };
    // Compiled to CommonJS, a default export lies one level down.
    return valueAt(module.default, "default") ?? module.default;
  } catch (error) {
    // Node keeps the place of a syntax error out of the error.
    const hint = error instanceof SyntaxError && !isTypeScript ? `; node ${path} shows the line` : "";
    throw new Error(`cannot load ${path}: ${inOneLine(error)}${hint}`, { cause: error });
  }
}

/** The message, and in place of a stack its first frame in the user's own code. */
function inOneLine(thrown: unknown): string {
  const { message, stack = "" } = toError(thrown);
  const place = [...stack.matchAll(/^ +at (?:.*? \(|async )?((?:file:\/\/)?\/.*:\d+):\d+\)?$/gm)]
    .map(([, frame = ""]) => (frame.startsWith("file:") ? fileURLToPath(frame) : frame))
    .find((frame) => !frame.startsWith(OUR_FOLDER) && !frame.includes("/node_modules/"));
  return message.replace(/\s*\n\s*/g, " ") + (place ? ` (at ${place})` : "");
}
