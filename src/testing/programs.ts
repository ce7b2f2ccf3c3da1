import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { messageOf } from "../support/errors.ts";
import { runProcess } from "../support/process.ts";
import { ENVTEST_INDEX, type Installation, installEnvtest } from "./envtest.ts";
import { withLock } from "./lock.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const DEFAULT_VERSION = "1.34.3";

export type Program = "etcd" | "kube-apiserver" | "kube-controller-manager" | "kubectl";

export interface ProgramOptions {
  /** Default: `ESPALIER_KUBERNETES_VERSION`, or else 1.34.3. It does not apply to `KUBEBUILDER_ASSETS`. */
  readonly version?: string | undefined;
  /** Gives up the start, or the installation, and leaves nothing of it. */
  readonly signal?: AbortSignal | undefined;
}

interface Lookup extends ProgramOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly envtestIndex?: string;
  readonly report?: (message: string) => void;
}

interface Source {
  readonly name: string;
  readonly programs: readonly Program[];
  /** Returns the folder that holds the programs. Absent where this machine cannot use the source. */
  readonly install: ((installation: Installation) => Promise<string>) | undefined;
}

/** The path of a kubectl that matches the control planes. It is installed if need be. */
export async function kubectlPath(options: ProgramOptions = {}): Promise<string> {
  return join(await findPrograms(["kubectl"], options), "kubectl");
}

/** A folder that holds all of the programs: `KUBEBUILDER_ASSETS`, or one in the cache, which is filled if need be. */
export async function findPrograms(needed: readonly Program[], lookup: Lookup = {}): Promise<string> {
  const { env = process.env, envtestIndex = ENVTEST_INDEX } = lookup;
  const version = parseVersion(lookup.version ?? (env.ESPALIER_KUBERNETES_VERSION || DEFAULT_VERSION));

  const assets = env.KUBEBUILDER_ASSETS;
  if (assets) {
    if (holds(assets, needed)) return resolve(assets);
    // Envtest's folders never have the controller manager, but one without these two is a mistake.
    if (!holds(assets, ["etcd", "kube-apiserver"])) {
      throw new Error(
        `KUBEBUILDER_ASSETS is "${assets}", which does not hold etcd and kube-apiserver; mend or unset it`,
      );
    }
  }

  const micromamba = micromambaPath(env);
  const sources: Source[] = [
    {
      name: "conda-forge",
      programs: ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"],
      install: micromamba ? (installation) => installConda(micromamba, installation) : undefined,
    },
    {
      name: "envtest",
      programs: ["etcd", "kube-apiserver", "kubectl"],
      install: (installation) => installEnvtest(envtestIndex, installation),
    },
  ];
  const cache = cacheFolder(env);
  const folderOf = ({ name }: Source) =>
    join(cache, `kubernetes-${version}-${process.platform}-${process.arch}-${name}`);
  const cached = sources.map(folderOf).find((folder) => holds(folder, needed));
  if (cached) return cached;

  const source = sources.find(({ install, programs }) => install && needed.every((name) => programs.includes(name)));
  if (!source) {
    throw new Error(
      "cannot find kube-controller-manager, which garbage collection and other controllers need and the envtest " +
        "archive lacks; put it beside etcd and kube-apiserver in the folder that KUBEBUILDER_ASSETS names or, " +
        "on Linux, put micromamba on PATH to have it installed",
    );
  }
  try {
    await mkdir(cache, { recursive: true });
    await installOnce(source, version, folderOf(source), lookup);
    return folderOf(source);
  } catch (cause) {
    lookup.signal?.throwIfAborted();
    throw new Error(
      `cannot install Kubernetes ${version} from ${source.name} ` +
        `(to use programs of your own, name their folder in KUBEBUILDER_ASSETS): ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** The programs reach the cache in one rename, so an installation that is cut short is never taken for a whole one. */
async function installOnce({ name, programs, install }: Source, version: string, target: string, lookup: Lookup) {
  const { signal, report = (message) => void process.stderr.write(`espalier: ${message}\n`) } = lookup;
  const onWait = () => report(`waiting for another installation of Kubernetes ${version}`);
  await withLock(`${target}.lock`, { signal, onWait }, async () => {
    if (holds(target, programs) || !install) return;
    report(`installing Kubernetes ${version} and etcd from ${name} into ${target}; this happens once`);
    const work = await scratchFolder("installing-", resolve(target, ".."));
    try {
      const unpacked = await install({ version, folder: work.path, report, signal });
      const whole = join(work.path, "whole");
      await mkdir(whole);
      for (const program of programs) await rename(join(unpacked, program), join(whole, program));
      if (holds(target, programs)) return;
      await rm(target, { recursive: true, force: true });
      await rename(whole, target);
      report(`installed ${programs.join(", ")}`);
    } finally {
      await work.remove();
    }
  });
}

async function installConda(micromamba: string, { version, folder, signal }: Installation): Promise<string> {
  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, "etcd"];
  return join(await condaInstall(micromamba, packages, folder, signal), "bin");
}

/** Installs packages of conda-forge somewhere in `folder`, and returns their prefix. */
export async function condaInstall(
  micromamba: string,
  packages: readonly string[],
  folder: string,
  signal: AbortSignal | undefined,
): Promise<string> {
  const prefix = join(folder, "env");
  // With a root of its own, the packages, most of which we do not keep, go with the folder.
  const where = ["--root-prefix", join(folder, "root"), "--prefix", prefix];
  const channel = ["--override-channels", "--channel", "conda-forge"];
  // Not --quiet, which also hides why it failed.
  await runProcess(micromamba, ["create", "--yes", ...where, ...channel, ...packages], { signal });
  return prefix;
}

export function cacheFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "espalier");
}

export function micromambaPath(env: NodeJS.ProcessEnv): string | undefined {
  return process.platform === "linux" ? onPath("micromamba", env) : undefined;
}

function parseVersion(text: string): string {
  const version = /^v?(\d+\.\d+\.\d+)$/.exec(text.trim())?.[1];
  if (version) return version;
  throw new Error(`"${text}" is not a Kubernetes version; give all three numbers, as in ${DEFAULT_VERSION}`);
}

function holds(folder: string, programs: readonly string[]): boolean {
  return programs.every((program) => existsSync(join(folder, program)));
}

function onPath(program: string, env: NodeJS.ProcessEnv): string | undefined {
  const folder = env.PATH?.split(delimiter).find((entry) => entry && holds(entry, [program]));
  return folder && resolve(folder, program);
}
