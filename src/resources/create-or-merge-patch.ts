import { type Draft, toDraft } from "../api/json.ts";
import { mergePatchBetween } from "../api/merge-patch.ts";
import type { KubeObject, Stored } from "../api/object.ts";
import type { Client } from "../client/client.ts";
import { toDesired } from "./desired.ts";
import { patchVersion } from "./edit.ts";
import { onLatest, read } from "./latest.ts";
import { afterWrite, logWrite } from "./outcome.ts";

/**
 * If the object is absent, creates `object` as `mutate` leaves it. Otherwise runs `mutate` on what is stored and sends
 * the difference as a merge patch. If another writer gets there first, `mutate` runs again on the newer object.
 */
export async function createOrMergePatch<O extends KubeObject>(
  client: Client,
  object: O,
  mutate: (draft: Draft<NoInfer<O>>) => unknown,
): Promise<{ readonly outcome: "created" | "updated" | "unchanged"; readonly object: Stored<O> }> {
  const result = await onLatest(client, object, await read(client, object), async (existing) => {
    const draft = existing ? toDraft(existing) : toDesired(object);
    await mutate(draft as Draft<O>);
    if (!existing) return afterWrite(existing, await client.create(draft));
    const patch = mergePatchBetween(existing, draft);
    return afterWrite(existing, patch ? await patchVersion(client, existing, patch) : existing);
  });
  logWrite(client.log, "info", result.outcome, object);
  return result as never;
}
