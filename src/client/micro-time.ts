import { isJsonObject, toDraft, valueAt } from "../api/json.ts";
import type { Resource } from "./target.ts";

const EVENT_TIMES = ["/eventTime", "/series/lastObservedTime"];
const MICRO_TIMES = new Map([
  ["Lease.coordination.k8s.io", ["/spec/acquireTime", "/spec/renewTime"]],
  ["Event.", EVENT_TIMES],
  ["Event.events.k8s.io", EVENT_TIMES],
]);

/** The server refuses a MicroTime without exactly six fraction digits, and JavaScript writes three. */
export function withMicroTimes({ groupKind }: Resource, body: unknown): unknown {
  const pointers = MICRO_TIMES.get(groupKind);
  if (!pointers) return body;
  const result = toDraft(body);
  const steps = Array.isArray(result) ? (result as { path: string }[]) : undefined;
  for (const pointer of pointers) {
    if (!steps) pad(result, pointer);
    for (const step of steps ?? []) {
      if (`${pointer}/`.startsWith(`${step.path}/`)) pad(step, `/value${pointer.slice(step.path.length)}`);
    }
  }
  return result;
}

function pad(root: unknown, pointer: string): void {
  const path = pointer.split("/").slice(1);
  const field = path.pop() ?? "";
  const holder = valueAt(root, ...path);
  if (!isJsonObject(holder) || typeof holder[field] !== "string") return;
  holder[field] = holder[field].replace(
    /(T\d\d:\d\d:\d\d)(?:\.(\d+))?/,
    (_, time: string, fraction: string = "") => `${time}.${fraction.padEnd(6, "0").slice(0, 6)}`,
  );
}
