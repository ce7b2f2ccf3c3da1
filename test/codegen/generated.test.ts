import { join } from "node:path";
import { expect, test } from "vitest";
import { type Kind, type ObjectMeta, staticFleet } from "../../src/index.ts";
import { installKinds } from "../../src/testing/index.ts";
import { runManager, workspace } from "../harness/operator.ts";
import { secondPlane, sharedPlane } from "../harness/plane.ts";
import { testFolder } from "../harness/processes.ts";
import { TSC, linkedProject, start } from "../package/programs.ts";
import { KILNS, contentsOf, crdOf, fileOf, gen } from "./gen.ts";

const AWKWARD = "*/ throw 1; /* \" ' ` ${a} \\ \u2028 // \n @ts-nocheck \uD800";

const USAGE = `
import { type Client, type Stored, toDraft } from "espalier";
import { ConfigMap } from "espalier/kinds";
import { Kiln, KilnSpec, type KilnSpec2Shelves } from "./kinds/pottery.example.com_v1.js";
import { Kiln as OldKiln } from "./kinds/pottery.example.com_v1beta1.js";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function same<A, B>(proof: Same<A, B>): void;
declare const client: Client;
const metadata = { name: "a" };

const manual = ConfigMap.of({ metadata, data: {} });
const kiln = await client.apply(Kiln.of({ metadata, spec: { fuel: "gas", shelves: [{}], spares: { a: {} }, manual } }));
Kiln.of({ metadata, spec: kiln.spec });
Kiln.of({ metadata, spec: { fuel: "gas", cone: 6, manual: { apiVersion: "v1", kind: "Secret", data: {} }, "door-seal": null } });
Kiln.of({ metadata, spec: { ...kiln.spec, door: { motion: "swing", handle: null }, vent: {} } });
Kiln.partial({ metadata, spec: { degrees: 1, door: { motion: "lift" } } });
const draft = toDraft(kiln);
draft.spec.cone = 6;
delete draft.spec.shelves;
await client.update(draft);
const { door } = kiln.spec;
if (door?.motion === "slide") same<typeof door.rail, { readonly length?: number }>(true);
if (door?.motion === "swing") same<typeof door.handle, string | null>(true);
OldKiln.of({ metadata, anything: 1 });
KilnSpec.of({ metadata, maker: "a", anything: 1 });

same<typeof kiln.spec.degrees, number>(true);
same<typeof kiln.spec.fuel, "gas" | "wood">(true);
same<typeof kiln.spec.cone, number | string | undefined>(true);
same<typeof kiln.spec.note, string | null | undefined>(true);
same<typeof kiln.spec.extra, unknown>(true);
same<NonNullable<typeof kiln.spec.manual>["kind"], string>(true);
same<NonNullable<typeof kiln.spec.spares>[string]["height"], number>(true);
same<KilnSpec2Shelves, { height: number }>(true);
same<typeof kiln.metadata.namespace, string>(true);
same<Stored<typeof KilnSpec>["metadata"]["namespace"], string | undefined>(true);

// @ts-expect-error
Kiln.of({ metadata, spec: {} });
// @ts-expect-error
Kiln.of({ metadata, spec: { fuel: "gas", cone: 6, degres: 1 } });
// @ts-expect-error
Kiln.of({ metadata, spec: { fuel: "gas" } });
// @ts-expect-error
Kiln.of({ metadata, spec: { fuel: "gas", cone: true } });
// @ts-expect-error
Kiln.of({ metadata, spec: { fuel: "gas", cone: 6, door: { motion: "slide", handle: "a" } } });
// @ts-expect-error
KilnSpec.of({ metadata, maker: 1 });
`;

function awkwardCrds(): string {
  const field = { type: "string", description: AWKWARD, enum: [AWKWARD] };
  const oneOf = [{ required: [AWKWARD] }, { properties: { field } }];
  const inner = { type: "object", description: AWKWARD, oneOf, properties: { field, [AWKWARD]: field } };
  const names = [AWKWARD, "__proto__", "", "1", "é", "new", "Spec"];
  const schema = { description: AWKWARD, properties: Object.fromEntries(names.map((name) => [name, inner])) };
  const kinds = ["Object", "ObjectMeta", "Promise", "espalier", "my-kind", "MyKind"];
  return kinds.map((kind) => JSON.stringify(crdOf(schema, { kind }))).join("\n");
}

test("generated modules pass the strictest compiler, with the types that their schemas mean", async () => {
  const project = await linkedProject({ "package.json": '{ "type": "module" }', "usage.ts": USAGE });
  await gen(KILNS, await fileOf(awkwardCrds()), "--out", join(project, "kinds"));
  const flags = ["--strict", "--exactOptionalPropertyTypes", "--noUnusedLocals", "--verbatimModuleSyntax"];
  const setting = ["--module", "nodenext", "--skipLibCheck", "--declaration", "--outDir", "out", "--pretty", "false"];

  const compiled = start(TSC, [...flags, ...setting, "usage.ts", "kinds/a.example.com_v1.ts"], project);

  expect(await compiled.ended).toMatchObject({ code: 0, stdout: "" });
});

test("text from a schema stays text, and every kind gets a name", async () => {
  const out = await testFolder();
  const input = await fileOf(awkwardCrds());
  await gen(input, "--out", out);

  const module = (await import(join(out, "a.example.com_v1.ts"))) as Record<string, { kind: string }>;

  expect(Object.fromEntries(Object.entries(module).map(([name, { kind }]) => [name, kind]))).toEqual({
    Espalier: "espalier",
    MyKind: "MyKind",
    MyKind2: "my-kind",
    Object: "Object",
    ObjectMeta: "ObjectMeta",
    Promise: "Promise",
  });
  expect(contentsOf(out)["a.example.com_v1.ts"]).toContain("  __proto__?: ObjectProto;");
  expect(await gen(input, "--out", out, "--check")).toEqual([`${out} is up to date`]);
});

interface Kiln {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  spec: { fuel: string; cone: number; degrees?: number };
  status?: { degrees?: number };
}

test("a cluster gives the same modules as the files, and a controller runs on them in two clusters", async () => {
  const one = await workspace({ name: "one" });
  const two = await workspace({ name: "two", plane: await secondPlane(), namespace: one.namespace });
  for (const { cluster } of [one, two]) await installKinds(cluster, [KILNS]);
  const [fromFiles, out] = [await testFolder(), await testFolder()];
  const { kubeconfig } = await sharedPlane();

  await gen(KILNS, "--out", fromFiles);
  await gen("--from-cluster", "--kubeconfig", kubeconfig, "--group", "pottery.example.com", "--out", out);

  expect(contentsOf(out)).toEqual(contentsOf(fromFiles));
  expect(contentsOf(out)["pottery.example.com_v1.ts"]).toContain("  /** What it burns. */\n  fuel:");
  const { Kiln } = (await import(join(out, "pottery.example.com_v1.ts"))) as { Kiln: Kind<Kiln, "Namespaced"> };
  runManager({ cluster: one.cluster, fleet: staticFleet([one.cluster, two.cluster]) }, (manager) =>
    manager.controller(Kiln, {
      clusters: "fleet",
      namespace: one.namespace,
      reconcile: async ({ spec }, ctx) => void (await ctx.setStatus({ degrees: spec.degrees })),
    }),
  );
  for (const { admin, at } of [one, two]) {
    await admin.apply(Kiln.of({ metadata: at("a"), spec: { fuel: "gas", cone: 6 } }));
    await expect
      .poll(async () => (await admin.get(Kiln, at("a")))?.status)
      .toEqual({ degrees: 900, observedGeneration: 1 });
  }
});
