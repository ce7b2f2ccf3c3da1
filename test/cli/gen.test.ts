import { appendFileSync, copyFileSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { updateFolder } from "../../src/codegen/output-folder.ts";
import { readManifests } from "../../src/index.ts";
import { KILNS, contentsOf, crdOf, fileOf, gen } from "../codegen/gen.ts";
import { testFolder } from "../harness/processes.ts";

const V1 = "pottery.example.com_v1.ts";
const V1BETA1 = "pottery.example.com_v1beta1.ts";
const TEXT = readFileSync(KILNS, "utf8");

async function generated() {
  const out = await testFolder();
  await gen(KILNS, "--out", out);
  return { out, before: contentsOf(out) };
}

test("each served version gets a module, whatever the form and order of the input", async () => {
  const { before } = await generated();
  expect(Object.keys(before)).toEqual([V1, V1BETA1]);

  const items = (await readManifests(KILNS)).map(({ object }) => object).reverse();
  const backwards = (_: string, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const forms = [
    `\uFEFF# note\n---\napiVersion: v1\nkind: Namespace\n---\n${TEXT}---\n${TEXT}`.replaceAll("\n", "\r\n"),
    JSON.stringify({ apiVersion: "v1", kind: "List", items }, backwards, 2),
  ];
  for (const form of forms) {
    const out = join(await testFolder(), "new/kinds");
    await gen(await fileOf(form), "--out", out);
    expect(contentsOf(out)).toEqual(before);
  }
});

test("--check names what is stale and writes nothing, and takes CRLF for the same text", async () => {
  const { out, before } = await generated();
  writeFileSync(join(out, V1), before[V1]!.replaceAll("\n", "\r\n"));
  expect(await gen(KILNS, "--out", out, "--check")).toEqual([`${out} is up to date`]);

  appendFileSync(join(out, V1), "// edited\n");
  const edited = contentsOf(out);
  const input = await fileOf(TEXT.replace("name: v1beta1", "name: v2"));

  await expect(gen(input, "--out", out, "--check")).rejects.toThrow(
    `${V1} is outdated\n  pottery.example.com_v2.ts is missing\n  ${V1BETA1} is left over`,
  );
  expect(contentsOf(out)).toEqual(edited);
});

test("a stale module goes, and other files stay, even a copy of a module", async () => {
  const { out } = await generated();
  writeFileSync(join(out, "index.ts"), "export {};\n");
  copyFileSync(join(out, V1), join(out, "kept_v1.ts"));

  const printed = await gen(KILNS, await fileOf(crdOf({})), "--group", "a.example.com", "--out", out);

  expect(readdirSync(out)).toEqual(["a.example.com_v1.ts", "index.ts", "kept_v1.ts"]);
  expect(printed).toContain(`removed ${join(out, V1)}`);
});

test.each([
  ["a file", (path: string) => writeFileSync(path, "// mine\n")],
  ["a link", (path: string) => symlinkSync(KILNS, path)],
])("%s of the user's under a module's name stops the whole run", async (_, create) => {
  const out = await testFolder();
  create(join(out, V1BETA1));
  const before = contentsOf(out);

  await expect(gen(KILNS, "--out", out)).rejects.toThrow(`${V1BETA1} is in the way`);
  expect(contentsOf(out)).toEqual(before);
});

test("a module that cannot be put in place brings back those that were replaced before it", async () => {
  const { out, before } = await generated();
  // It can be written aside, but its place is a folder.
  const modules = new Map([
    [V1, "changed"],
    [".", "text"],
  ]);

  expect(() => updateFolder(out, modules)).toThrow("which is as it was");
  expect(contentsOf(out)).toEqual(before);
});

describe("bad input is named, and leaves earlier output as it was", () => {
  const field = (schema: unknown) => crdOf({ type: "object", properties: { "a.b": schema } });
  const aliases = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("");

  test.each<[string, unknown, string]>([
    ["broken YAML", "kind: A\n\tb: c\n", "crds.yaml is not valid YAML at line 2"],
    ["too many aliases", `a0: &a0 ${"x".repeat(999)}\n${aliases}`, "aliases expand to more than 16 MiB"],
    ["a $ref", field({ $ref: "other.json#/a" }), 'openAPIV3Schema.properties["a.b"] has a $ref'],
    ["an unknown type", field({ type: "int" }), '["a.b"].type must be one of'],
    ["an unquoted On", field({ type: "string", enum: [true] }), "put values such as On and 1 in quotes"],
    ["no schema", crdOf(undefined), "crds.yaml at line 1: spec.versions[0].schema.openAPIV3Schema must be a map"],
    ["a path as the group", crdOf({}, { group: "../a.com" }), 'group "../a.com" must be'],
    ["a path as the version", crdOf({}, { version: "v1/../../a" }), 'the version "v1/../../a" must be'],
    ["code as the kind", crdOf({}, { kind: "A = 1; //" }), 'the kind "A = 1; //" must be'],
    ["an old CRD", { ...crdOf({}), apiVersion: "apiextensions.k8s.io/v1beta1" }, "only apiextensions.k8s.io/v1"],
    ["a second definition", TEXT.replace("gas", "coal"), "Kiln of pottery.example.com/v1 is defined in two ways"],
  ])("%s", async (_, content, message) => {
    const { out, before } = await generated();

    await expect(gen(KILNS, await fileOf(content), "--out", out)).rejects.toThrow(message);
    expect(contentsOf(out)).toEqual(before);
  });

  test("no CRDs, a misspelt group, and flags that do not go together", async () => {
    const { out, before } = await generated();
    const run = (...args: string[]) => gen(...args, "--out", out);

    await expect(run(await fileOf({ apiVersion: "v1", kind: "Pod" }))).rejects.toThrow("found no CustomResource");
    await expect(run(KILNS, "--group", "*.example.org")).rejects.toThrow('no CRD is in the group "*.example.org"');
    await expect(run()).rejects.toThrow("name files or folders");
    await expect(run(KILNS, "--context", "a")).rejects.toThrow("need --from-cluster");
    await expect(gen(KILNS, "--out", join(out, V1))).rejects.toThrow("is a file");
    expect(contentsOf(out)).toEqual(before);
  });
});
