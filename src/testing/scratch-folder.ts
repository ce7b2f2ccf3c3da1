import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { atExit } from "../support/process.ts";

export interface ScratchFolder extends AsyncDisposable {
  readonly path: string;
  remove(): Promise<void>;
}

/** A folder that only this user can read, and that goes when this process ends, however it ends. */
export async function scratchFolder(prefix: string, parent = tmpdir()): Promise<ScratchFolder> {
  const path = await mkdtemp(join(parent, prefix));
  // A program that is being killed at the same moment may still write there.
  const removal = atExit('rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }', path);
  const remove = () => removal.runNow();
  return { path, remove, [Symbol.asyncDispose]: remove };
}
