import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { slow } from "./test/harness/slow.ts";

const source = (path: string) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

/** These start programs or control planes of their own, or build whole networks. `.ci/run` includes them. */
const SLOW_FILES = [
  "test/{bench,cli,package}/**",
  "test/azure/{faults,flow,operator,terraform/strategy}.test.ts",
  "test/coordination/failover.test.ts",
  "test/examples/fleet.test.ts",
  "test/infrastructure/terraform-runner.test.ts",
  "test/testing/{cluster,control-plane}.test.ts",
];

export default defineConfig({
  // Node 20 has no `await using`.
  oxc: { target: "node20" },
  resolve: {
    alias: [
      { find: /^espalier$/, replacement: source("index.ts") },
      { find: /^espalier\/(\w+)$/, replacement: source("$1/index.ts") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: slow ? [] : SLOW_FILES,
    globalSetup: ["test/harness/global-setup.ts"],
    // Most tests wait on a server, so more workers than cores still pay.
    maxWorkers: 4,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 }, requireAssertions: true },
  },
});
