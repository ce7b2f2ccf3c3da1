import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { genCommand } from "../../src/cli/gen.ts";
import { testFolder } from "../harness/processes.ts";

export const KILNS = join(import.meta.dirname, "kilns.yaml");

/** Runs the command, and gives the lines that it prints. */
export async function gen(...args: string[]): Promise<string[]> {
  using log = vi.spyOn(console, "log").mockImplementation(() => {});
  await genCommand().exitOverride().parseAsync(args, { from: "user" });
  return log.mock.calls.map((words) => words.join(" "));
}

export function contentsOf(folder: string): Record<string, string> {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

export async function fileOf(content: unknown): Promise<string> {
  const path = join(await testFolder(), "crds.yaml");
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

export function crdOf(schema: unknown, { group = "a.example.com", kind = "Thing", version = "v1" } = {}) {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural: "things" },
      versions: [{ name: version, served: true, schema: { openAPIV3Schema: schema } }],
    },
  };
}
