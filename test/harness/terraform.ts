import type { TestContext } from "vitest";
import { type TerraformPrograms, terraformPrograms } from "../../src/testing/terraform-programs.ts";
import { need } from "./optional.ts";

export function needTerraform(context: Pick<TestContext, "skip">): Promise<TerraformPrograms> {
  return need(context, terraformPrograms());
}
