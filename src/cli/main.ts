#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { messageOf } from "../support/errors.ts";
import { bundleCommand } from "./bundle.ts";
import { clusterCommand } from "./cluster.ts";
import { devCommand } from "./dev.ts";
import { genCommand } from "./gen.ts";
import { infraCommand } from "./infra.ts";
import { initCommand } from "./init.ts";
import { manifestsCommand } from "./manifests.ts";
import { runCommand } from "./run.ts";

const { version, description } = createRequire(import.meta.url)("../../package.json") as Record<string, string>;

const program = new Command("espalier")
  .description(description ?? "")
  .version(version ?? "")
  .addCommand(initCommand())
  .addCommand(genCommand())
  .addCommand(runCommand())
  .addCommand(manifestsCommand())
  .addCommand(clusterCommand())
  .addCommand(bundleCommand())
  .addCommand(infraCommand())
  .addCommand(devCommand());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`espalier: ${messageOf(error)}`);
  process.exitCode = 1;
}
// An operator's own timers and sockets must not keep a stopped process alive.
setTimeout(() => process.exit(), 1000).unref();
