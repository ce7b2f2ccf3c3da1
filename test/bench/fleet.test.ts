import { expect, test } from "vitest";
import { runNode } from "../harness/processes.ts";
import { slow } from "../harness/slow.ts";

test.runIf(slow && process.platform === "linux")(
  "the takeover and fleet workloads give their figures",
  { timeout: 300_000 },
  async () => {
    const { exitCode, output } = runNode(["bench/main.ts", "takeover", "fleet", "--objects", "3", "--runs", "1"]);
    expect(await exitCode, output.stderr).toBe(0);
    expect(output.stdout).toMatch(/After a kill, s +\| [\d.]+ +\| [\d.]+ +\|/);
    expect(output.stdout).toMatch(/Heap for each added cluster, KiB +\| -?\d+ +\|/);
  },
);
