import { Command } from "commander";
import { type DeploymentFlags, toDeploymentOptions, withDeploymentFlags } from "./deployment-flags.ts";

interface RunOptions extends DeploymentFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
}

export function runCommand(): Command {
  const command = new Command("run")
    .description("run an operator until SIGTERM or Ctrl-C")
    .argument("<module>", "a TypeScript or JavaScript file whose default export builds a manager")
    .option("--kubeconfig <file>", "default: as kubectl, and then the Pod's service account")
    .option("--context <name>", "default: the kubeconfig's current context");
  return withDeploymentFlags(command)
    .addHelpText("after", "\nExample:\n  espalier run operator.ts --kubeconfig ~/.kube/dev")
    .action(async (module: string, options: RunOptions) => {
      const { Cluster } = await import("../cluster/cluster.ts");
      const { buildManager } = await import("../manager/operator-module.ts");
      await using cluster = await Cluster.connect(options);
      const manager = await buildManager(module, cluster);
      await manager.run(toDeploymentOptions(options, manager.options));
    });
}
