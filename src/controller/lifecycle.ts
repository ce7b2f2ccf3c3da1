import { parseKey } from "../api/key.ts";
import type { StoredObject } from "../api/object.ts";
import { OwnerRecord } from "../resources/owner-record.ts";
import { removeRecorded } from "../resources/prune.ts";
import type { Next } from "../support/work-queue.ts";
import type { Result } from "./options.ts";
import type { Post } from "./post.ts";
import { KeyContext, ObjectContext } from "./run-context.ts";
import type { Run } from "./run.ts";

/** How long to wait before looking again at children that are slow to go, and that no watch may report on. */
const RECHECK_CHILDREN = 3000;

/** Calls whichever of `reconcile` and `finalize` the object's state asks for, and keeps the finalizer in step. */
export async function handleObject(post: Post, run: Run, stored: StoredObject): Promise<Next> {
  const { definition } = post.host;
  const { reconcile, finalize } = definition.options;
  const record = new OwnerRecord(post.cluster.client.with({ scope: run }), definition, stored);
  const needsFinalizer = finalize && !record.held && !stored.metadata.deletionTimestamp;
  const object = needsFinalizer ? await record.hold() : stored;
  const ctx = new ObjectContext(post, run, object, record);

  const finalizing = object.metadata.deletionTimestamp !== undefined && (finalize !== undefined || record.held);
  if (finalizing && !record.held) return "done";
  const callback = finalizing ? finalize : reconcile;
  const problem = callback && definition.kind.validate?.(object);
  if (problem) {
    run.log.error({ error: problem }, "the object breaks its kind's schema, and is skipped until it changes");
    ctx.event({ type: "Warning", reason: "InvalidObject", message: problem });
    return "done";
  }

  const next = toNext(await callback?.(object, ctx));
  await run.drain();
  if (!finalizing || next !== "done") return next;

  const obstacle = await removeRecorded(ctx.children, ctx.surroundings());
  if (obstacle === undefined) {
    await record.release();
    return "done";
  }
  run.log.info({ waitingFor: obstacle }, "the object's children are not gone yet");
  ctx.event({ type: "Warning", reason: "WaitingForChildren", message: obstacle });
  return { after: RECHECK_CHILDREN };
}

/** Calls `deleted` for the object with this UID, unless it has only left the controller's selector. */
export async function handleDeletion(post: Post, run: Run, uid: string): Promise<void> {
  const { kind, own, options } = post.host.definition;
  const key = parseKey(run.author.key);
  const ctx = new KeyContext(post, run);
  if (own.scope.selective && (await ctx.live.get(kind, key))?.metadata.uid === uid) return;
  await options.deleted?.(key, ctx);
  await run.drain();
}

function toNext(result: Result): Next {
  if (typeof result !== "object" || result === null) return "done";
  const { requeueAfter, requeue } = result as { requeueAfter?: unknown; requeue?: unknown };
  if (requeueAfter === undefined) return requeue === true ? "retry" : "done";
  if (typeof requeueAfter === "number" && !Number.isNaN(requeueAfter)) return { after: requeueAfter };
  throw new Error("requeueAfter must be a number of milliseconds");
}
