import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runNode, testFolder } from "../harness/processes.ts";
import { slow } from "../harness/slow.ts";
import { needTerraform } from "../harness/terraform.ts";
import { ROOT } from "../package/programs.ts";

test.runIf(slow)(
  "the Azure example passes each step, shows progress, and leaves nothing",
  { timeout: 600_000 },
  async (context) => {
    await needTerraform(context);
    const TMPDIR = await testFolder();
    const demo = runNode([join(ROOT, "examples/azure/demo.ts")], { TMPDIR });
    expect({ code: await demo.exitCode, stderr: demo.output.stderr }).toEqual({ code: 0, stderr: "" });
    const { stdout } = demo.output;
    expect(stdout).toContain("%  azurerm_resource_group.rg: Creating");
    expect(
      stdout
        .match(/100% {2}\w+/g)
        ?.slice(0, 4)
        .join(),
    ).toBe("100%  Create,100%  Reconcile,100%  Migrate,100%  Restore");
    expect(stdout).toContain("ok  Azure holds no resource");
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);
