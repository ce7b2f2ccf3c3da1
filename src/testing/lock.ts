import { mkdir, rm, stat, utimes } from "node:fs/promises";
import { pause } from "../support/wait.ts";

const HEARTBEAT = 1000;
const ABANDONED_AFTER = 15 * HEARTBEAT;

/**
 * Runs `work` while holding a lock between processes: a folder that its holder keeps touching. One that is no longer
 * touched is taken over, so a holder that was only suspended can overlap with the next, and `work` must bear that.
 */
export async function withLock<T>(
  path: string,
  { signal, onWait }: { readonly signal?: AbortSignal | undefined; readonly onWait: () => void },
  work: () => Promise<T>,
): Promise<T> {
  for (let attempt = 0; !(await take(path)); attempt++) {
    if (attempt === 0) onWait();
    await pause(100, signal);
    signal?.throwIfAborted();
  }
  const heartbeat = setInterval(() => void utimes(path, new Date(), new Date()).catch(() => {}), HEARTBEAT);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(path, { recursive: true, force: true });
  }
}

async function take(path: string): Promise<boolean> {
  try {
    await mkdir(path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const held = await stat(path).catch(() => undefined);
  if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_AFTER) await rm(path, { recursive: true, force: true });
  return false;
}
