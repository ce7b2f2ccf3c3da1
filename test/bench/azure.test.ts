import { expect, test } from "vitest";
import { runNode } from "../harness/processes.ts";
import { slow } from "../harness/slow.ts";

// The benchmark reads /proc.
test.runIf(slow && process.platform === "linux")(
  "the flow writes each Azure resource once",
  { timeout: 400_000 },
  async () => {
    const { exitCode, output } = runNode(["bench/main.ts", "azure", "--objects", "3", "--runs", "1"]);
    expect(await exitCode, output.stderr).toBe(0);
    const rows = output.stdout.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));
    const row = (name: string) => rows.find((cells) => cells[1] === name)?.slice(2, -1);
    expect(row("Median (least to most)")).toEqual(["flow", "Terraform", "flow, 3 at once"]);
    expect(row("PUTs to Azure")).toEqual(["13", expect.stringMatching(/^\d\d$/), "39"]);
    expect(output.stdout).not.toContain("NaN");
  },
);
