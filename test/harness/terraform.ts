import type { TestContext } from "vitest";
import { messageOf } from "../../src/support/errors.ts";
import { type TerraformPrograms, terraformPrograms } from "../../src/testing/terraform-programs.ts";

/** Skips the test, saying why, if the programs cannot be had. With `CI=true` it fails instead. */
export function needTerraform({ skip }: Pick<TestContext, "skip">): Promise<TerraformPrograms> {
  return terraformPrograms().catch((error: unknown) => {
    if (process.env["CI"] === "true") throw error;
    return skip(messageOf(error));
  });
}
