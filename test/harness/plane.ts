import { randomBytes } from "node:crypto";
import { type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";
import { inject } from "vitest";
import type { ControlPlane } from "../../src/testing/control-plane.ts";
import type { PlaneCall } from "./global-setup.ts";

export type SharedPlane = Pick<ControlPlane, "kubeconfig" | "server" | "ca" | "token" | "kubeconfigFor">;

/** The control plane that all test files share. It has no garbage collector. Keep to names from `uniqueName`. */
export function sharedPlane(): Promise<SharedPlane> {
  return describePlane("shared");
}

/** Another shared one, with no watch cache. Any test may compact it at any time. */
export async function secondPlane(): Promise<SharedPlane & Pick<ControlPlane, "compact">> {
  return { ...(await describePlane("second")), compact: () => ask({ plane: "second", action: "compact" }) };
}

export function uniqueName(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString("hex")}`;
}

async function describePlane(plane: PlaneCall["plane"]): Promise<SharedPlane> {
  return {
    ...(await ask<Omit<SharedPlane, "kubeconfigFor">>({ plane, action: "describe" })),
    kubeconfigFor: (user, groups) => ask({ plane, action: "kubeconfigFor", user, groups }),
  };
}

async function ask<T>(call: PlaneCall): Promise<T> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ socketPath: inject("planeSocket"), method: "POST", agent: false }, resolve)
      .on("error", reject)
      .end(JSON.stringify(call));
  });
  const { result, error } = (await json(response)) as { result: T; error?: string };
  if (error !== undefined) throw new Error(error);
  return result;
}
