import { expect, test } from "vitest";
import { runNode } from "../harness/processes.ts";
import { slow } from "../harness/slow.ts";

// The benchmark reads /proc.
test.runIf(slow && process.platform === "linux")(
  "both contenders apply every object, and a settled bundle writes nothing",
  { timeout: 240_000 },
  async () => {
    const { exitCode, output } = runNode(["bench/main.ts", "bundle", "--objects", "12", "--runs", "1"]);
    expect(await exitCode, output.stderr).toBe(0);
    const rows = output.stdout.split("\n").map((line) => line.split("|").map((cell) => cell.trim()));
    const row = (name: string) => rows.find((cells) => cells[1] === name)?.slice(2, -1);
    expect(row("Median (least to most)")).toEqual(["Espalier", "kubectl", "Espalier, 10 times"]);
    expect(row("Writes once settled")).toEqual(["0", "", "0"]);
    expect(output.stdout).not.toContain("NaN");
  },
);
