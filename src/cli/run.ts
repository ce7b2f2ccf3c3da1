import { Command } from "commander";
import { type DeploymentFlags, toDeploymentOptions, withDeploymentFlags } from "./deployment-flags.ts";
import { withOperator } from "./operators.ts";

interface RunFlags extends DeploymentFlags {
  readonly kubeconfig?: string;
  readonly context?: string;
}

export function runCommand(): Command {
  const command = new Command("run")
    .description("run an operator until SIGTERM or Ctrl-C")
    .option("--kubeconfig <file>", "default: as kubectl, and then the Pod's service account")
    .option("--context <name>", "default: the kubeconfig's current context")
    .addHelpText("after", "\nExample:\n  espalier run operator.ts --kubeconfig ~/.kube/dev");
  return withOperator(withDeploymentFlags(command), async (build, chosen) => {
    const flags = chosen.optsWithGlobals<RunFlags>();
    const { Cluster } = await import("../cluster/cluster.ts");
    await using cluster = await Cluster.connect(flags);
    const manager = await build(cluster);
    await manager.run(toDeploymentOptions(flags, manager.options));
  });
}
