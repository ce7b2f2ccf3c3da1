import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { findPrograms } from "../infrastructure/terraform/programs.ts";
import { messageOf } from "../support/errors.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { withLock } from "./lock.ts";
import { cacheFolder, condaInstall, micromambaPath } from "./programs.ts";

const AZURERM = "registry.terraform.io/hashicorp/azurerm";
const PACKAGES = ["opentofu=1", "terraform-provider-azurerm=4"];

export interface TerraformPrograms {
  readonly binary: string;
  /** A filesystem mirror that holds the azurerm provider. */
  readonly pluginDir: string;
}

/** OpenTofu or Terraform with the azurerm provider: from `PATH`, from the cache, or else installed from conda-forge. */
export async function terraformPrograms({ signal }: { signal?: AbortSignal } = {}): Promise<TerraformPrograms> {
  const target = join(cacheFolder(process.env), `opentofu-${process.platform}-${process.arch}`);
  try {
    return await findPrograms({}, [AZURERM]);
  } catch (missing) {
    if (!existsSync(target)) {
      const micromamba = micromambaPath(process.env);
      if (!micromamba) throw missing;
      await install(micromamba, target, signal).catch((cause: unknown) => {
        throw new Error(`cannot install OpenTofu from conda-forge: ${messageOf(cause)}`, { cause });
      });
    }
    return findPrograms({ binary: join(target, "bin/tofu"), pluginDir: join(target, "plugins") }, [AZURERM]);
  }
}

/** The programs reach the cache in one rename, so an installation that is cut short is never taken for a whole one. */
async function install(micromamba: string, target: string, signal: AbortSignal | undefined): Promise<void> {
  const report = (message: string) => void process.stderr.write(`espalier: ${message}\n`);
  const cache = join(target, "..");
  await mkdir(cache, { recursive: true });
  const onWait = () => report("waiting for another installation of OpenTofu");
  await withLock(`${target}.lock`, { signal, onWait }, async () => {
    if (existsSync(target)) return;
    report(`installing OpenTofu and the azurerm provider from conda-forge into ${target}; this happens once`);
    const work = await scratchFolder("installing-", cache);
    try {
      await rename(await condaInstall(micromamba, PACKAGES, work.path, signal), target);
    } finally {
      await work.remove();
    }
  });
}
