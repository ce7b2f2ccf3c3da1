import { Command } from "commander";

interface RunOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
}

export function runCommand(): Command {
  return new Command("run")
    .description("run an operator until SIGTERM or Ctrl-C")
    .argument("<module>", "a TypeScript or JavaScript file whose default export builds a manager")
    .option("--kubeconfig <file>", "default: as kubectl, and then the Pod's service account")
    .option("--context <name>", "default: the kubeconfig's current context")
    .addHelpText("after", "\nExample:\n  espalier run operator.ts --kubeconfig ~/.kube/dev")
    .action(async (module: string, options: RunOptions) => {
      const { Cluster } = await import("../cluster/cluster.ts");
      const { buildManager } = await import("../manager/operator-module.ts");
      await using cluster = await Cluster.connect(options);
      await (await buildManager(module, cluster)).run();
    });
}
