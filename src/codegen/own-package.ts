import { existsSync } from "node:fs";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { valueAt } from "../api/json.ts";
import { runProcess } from "../support/process.ts";

/** A copy of Espalier on disk: installed, or a checkout. */
export interface OwnPackage {
  readonly root: string;
  readonly manifest: {
    readonly version: string;
    readonly files: readonly string[];
    readonly engines: object;
    readonly dependencies: Readonly<Record<string, string>>;
    readonly devDependencies: Readonly<Record<string, string>>;
  };
}

export async function ownPackage(root = join(import.meta.dirname, "../..")): Promise<OwnPackage> {
  return { root, manifest: JSON.parse(await readFile(join(root, "package.json"), "utf8")) as OwnPackage["manifest"] };
}

/** Whether npm's record says so. Without one the answer is no, since a packed copy is right in every case. */
export async function cameFromRegistry({ root, manifest }: OwnPackage): Promise<boolean> {
  const record: unknown = await readFile(join(root, "../.package-lock.json"), "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  const entry = valueAt(record, "packages", `node_modules/${basename(root)}`);
  if (valueAt(entry, "version") !== manifest.version) return false;
  const resolved = valueAt(entry, "resolved");
  // npm can be told to leave out the address, and does so only for a registry's packages.
  if (typeof resolved !== "string") return true;
  return /^https?:/.test(resolved) && resolved.endsWith(`/espalier/-/${tarballName(manifest.version)}`);
}

export function tarballName(version: string): string {
  return `espalier-${version}.tgz`;
}

/** The package as a tarball. It is packed from a copy without scripts, which would try to build it again. */
export async function pack({ root, manifest }: OwnPackage): Promise<Buffer> {
  if (!existsSync(join(root, "dist"))) throw new Error(`Espalier is not built; run npm install in ${root}`);
  const staged = await mkdtemp(join(tmpdir(), "espalier-pack-"));
  try {
    for (const name of [...manifest.files, "LICENSE", "README.md"]) {
      if (existsSync(join(root, name))) await cp(join(root, name), join(staged, name), { recursive: true });
    }
    await writeFile(join(staged, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));
    await runProcess("npm", ["pack", "--loglevel=error", "--no-update-notifier", "--pack-destination", staged], {
      cwd: staged,
    });
    return await readFile(join(staged, tarballName(manifest.version)));
  } finally {
    await rm(staged, { recursive: true, force: true });
  }
}
