import { expect, test } from "vitest";
import { runNode } from "../harness/processes.ts";
import { slow } from "../harness/slow.ts";

test.runIf(slow)(
  "the component is deployed for a seed and a shoot, and leaves nothing",
  { timeout: 240_000 },
  async () => {
    const { exitCode, output } = runNode(["examples/component/demo.ts"]);
    expect(await exitCode, output.stdout + output.stderr).toBe(0);
    const [, forSeed = "", forShoot = "", destroyed] = output.stdout.split("\n\n");
    expect(forSeed).toMatch(/Deployment garden\/agent[^]*ClusterRole example:agent[^]*in the shoot: nothing/);
    expect(forShoot).toMatch(/Deployment shoot--demo\/agent[^]*in the shoot:[^]*ClusterRoleBinding example:agent/);
    expect(destroyed).toBe("Destroyed both\n   in the seed: nothing\n   in the shoot: nothing\n");
  },
);
