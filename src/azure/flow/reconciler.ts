import { type Operation, type Reconciler, cleanUpTerraform, hasTerraformState } from "../../infrastructure/index.ts";
import { type Connection, type Session, openAccess, territoryOf } from "../session.ts";
import { stateOwner } from "../strategy.ts";
import { buildNetwork, deleteNetwork } from "./graph.ts";
import { readFlowState } from "./state.ts";

/** The strategy that calls Azure itself. Its first save replaces Terraform's state, so there is no way back. */
export function flowReconciler(connection: Connection, open: () => Promise<Session>): Reconciler {
  async function reconcile(operation: Operation): Promise<void> {
    const { client, layout } = await open();
    const owner = stateOwner(operation.infrastructure.status?.state);
    const inherited = owner === "terraform" || (owner === undefined && (await hasTerraformState(operation)));
    await buildNetwork(operation, client, layout, inherited);
    await cleanUpTerraform(operation);
  }

  return {
    reconcile,
    restore: reconcile,
    async delete(operation) {
      const { managedItems, data } = readFlowState(operation.infrastructure.status?.state);
      if (managedItems.length === 0 && !data["resources_exist"]) return;
      const { client, credentials } = await openAccess(operation, connection);
      await deleteNetwork(operation, client, territoryOf(operation, credentials.subscriptionID));
    },
  };
}
