import { statSync } from "node:fs";
import { register } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Cluster } from "../cluster/cluster.ts";
import { messageOf } from "../support/errors.ts";
import { Manager } from "./manager.ts";

/** Loads an operator's module, and calls its default export. */
export async function buildManager(path: string, cluster: Cluster): Promise<Manager> {
  const { default: build } = await load(path);
  const example = "export default function ({ cluster }) { return new Manager({ name, cluster }); }";
  if (typeof build !== "function") throw new Error(`${path} has no function as its default export; write: ${example}`);
  const manager: unknown = await (build as (context: { cluster: Cluster }) => unknown)({ cluster });
  if (manager instanceof Manager) return manager;
  if (manager?.constructor.name !== Manager.name)
    throw new Error(`the default export of ${path} must return a Manager`);
  throw new Error(
    `${path} imports another copy of Espalier than this command's; run it with npx espalier in its project`,
  );
}

async function load(path: string): Promise<{ default?: unknown }> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw new Error(`cannot load ${path}: there is no such file`);
  try {
    // The loader costs a thread and its memory, so JavaScript goes without.
    if (/\.[cm]?tsx?$/.test(path)) {
      register(AS_MODULE);
      (await import("tsx/esm/api")).register();
    }
    return (await import(pathToFileURL(resolve(path)).href)) as { default?: unknown };
  } catch (error) {
    throw new Error(`cannot load ${path}: ${messageOf(error).replace(/\s*\n\s*/g, " ")}`, { cause: error });
  }
}

/** Espalier is an ES module, and so must an operator be, also in a folder whose package.json does not say so. */
const AS_MODULE = `data:text/javascript,${encodeURIComponent(String.raw`
  export async function resolve(specifier, context, next) {
    const resolved = await next(specifier, context);
    return /^file:[^?]*\.ts(\?|$)/.test(resolved.url) ? { ...resolved, format: "module-typescript" } : resolved;
  }
`)}`;
