import type { TestContext } from "vitest";
import { messageOf } from "../../src/support/errors.ts";

/** Skips the test, saying why, if programs that not every machine has cannot be had. With `CI=true` it fails instead. */
export function need<T>({ skip }: Pick<TestContext, "skip">, programs: Promise<T>): Promise<T> {
  return programs.catch((error: unknown) => {
    if (process.env["CI"] === "true") throw error;
    return skip(messageOf(error));
  });
}
