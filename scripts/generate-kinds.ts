// Writes src/kinds from what a fresh control plane publishes.
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { get } from "node:https";
import { json } from "node:stream/consumers";
import { builtinModules } from "../src/codegen/builtin-modules.ts";
import { readPublishedApi } from "../src/codegen/builtin-source.ts";
import { startControlPlane } from "../src/testing/control-plane.ts";

const folder = new URL("../src/kinds/", import.meta.url);

const plane = await startControlPlane();
try {
  const options = { ca: plane.ca, headers: { authorization: `Bearer ${plane.token}` }, agent: false };
  const { documents, release } = await readPublishedApi(
    (path) =>
      new Promise((resolve, reject) =>
        get(plane.server + path, options, (body) => resolve(json(body))).on("error", reject),
      ),
  );
  const files = builtinModules(documents, release);
  await mkdir(folder, { recursive: true });
  for (const [name, text] of files) await writeFile(new URL(name, folder), text);
  for (const name of await readdir(folder)) if (!files.has(name)) await rm(new URL(name, folder));
  console.log(`Wrote ${files.size} files to src/kinds from Kubernetes ${release}.`);
} finally {
  await plane.stop();
}
