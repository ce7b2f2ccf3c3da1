import {
  type Operation,
  type Reconciler,
  cleanUpTerraform,
  hasTerraformState,
  loadTerraformState,
  stopTerraformPods,
} from "../../infrastructure/index.ts";
import { type Connection, type Session, openAccess, territoryOf } from "../session.ts";
import { stateOwner } from "../strategy.ts";
import { emptyModule } from "../terraform/module.ts";
import { buildNetwork, deleteNetwork } from "./graph.ts";
import { readFlowState } from "./state.ts";

/** The strategy that calls Azure itself. Its first save replaces Terraform's state, so there is no way back. */
export function flowReconciler(connection: Connection, open: () => Promise<Session>): Reconciler {
  async function reconcile(operation: Operation): Promise<void> {
    const session = await open();
    const moving = stateOwner(operation.infrastructure.status?.state) !== "flow";
    if (moving) await stopTerraformPods(operation);
    const inherited = moving && (await hasTerraformState(operation));
    // A state that names another network is the only record of that one, so it must not be replaced.
    if (inherited) await loadTerraformState(operation, emptyModule(session, session.layout));
    await buildNetwork(operation, session, inherited);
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
