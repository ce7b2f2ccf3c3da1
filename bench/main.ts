import { availableParallelism, cpus } from "node:os";
import { Argument, Command, InvalidArgumentError } from "commander";
import { messageOf } from "../src/support/errors.ts";
import { compileContenders } from "./compile.ts";
import { formatReport } from "./report.ts";
import type { Workload } from "./workload.ts";
import { azure } from "./workloads/azure.ts";
import { bundle } from "./workloads/bundle.ts";
import { converge } from "./workloads/converge.ts";
import { fleet } from "./workloads/fleet.ts";
import { takeover } from "./workloads/takeover.ts";

const WORKLOADS: Readonly<Record<string, Workload>> = { converge, takeover, fleet, bundle, azure };

interface Options {
  readonly objects?: number;
  readonly runs: number;
  readonly profile?: string;
}

async function bench(chosen: readonly string[], { objects, runs, profile }: Options): Promise<void> {
  if (process.platform !== "linux") throw new Error("it reads CPU time and memory from /proc, and so needs Linux");
  await using contenders = await compileContenders(profile);
  console.log(`Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    const size = objects ?? workload.objects;
    const report = await workload.run({ objects: size, runs, node: contenders.node });
    console.log(`\n${name}, objects: ${size}, runs: ${runs}\n\n${formatReport(report)}`);
    if (size !== workload.objects) console.log(`\nThe targets are set for ${workload.objects} objects.`);
    if (profile) console.log(`\nThe profiler adds to these figures. Its files are in ${profile}.`);
  }
}

function parseCount(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 999999.");
}

const summaries = Object.entries(WORKLOADS).map(([name, { summary }]) => `\n  ${name}  ${summary}`);

await new Command("npm run bench --")
  .description("run Espalier and its rivals in turns against a real API server")
  .addArgument(new Argument("[workloads...]", "default: all").choices(Object.keys(WORKLOADS)))
  .option("--objects <n>", "default: the size for which the workload's targets are set", parseCount)
  .option("--runs <n>", "turns for each contender", parseCount, 3)
  .option("--profile <folder>", "write a CPU profile of each Node process there")
  .addHelpText("after", `\nWorkloads:${summaries.join("")}`)
  .action(bench)
  .parseAsync()
  .catch((error: unknown) => {
    console.error(`The benchmark failed: ${messageOf(error)}`);
    process.exitCode = 1;
  });
