import { parse } from "yaml";
import { z } from "zod";
import type { OperationSecret } from "../infrastructure/index.ts";
import { decode } from "./config/problems.ts";
import { configurationProblem } from "./error-codes.ts";

export type Credentials = { readonly subscriptionID: string; readonly tenantID: string; readonly clientID: string } & (
  | { readonly type: "secret"; readonly clientSecret: string }
  | { readonly type: "workloadIdentity"; readonly token: string }
);

const required = z.string("is required");
const guid = required.trim().pipe(z.guid("must be a GUID"));
const ids = { subscriptionID: guid, tenantID: guid, clientID: guid };
const clientSecret = required
  .min(1, "is required")
  .refine((text) => !/^[\r\n]|[\r\n]$/.test(text), "must not begin or end with a line break; use echo -n");

/** No message quotes a value. */
export function readCredentials({ namespace, name, labels, data }: OperationSecret): Credentials {
  const root = `Secret "${namespace}/${name}": data`;
  if (labels["security.gardener.cloud/purpose"] !== "workload-identity-token-requestor") {
    return { type: "secret", ...decode(z.object({ ...ids, clientSecret }), data, root) };
  }
  const { token } = decode(z.object({ token: required.trim().min(1, "is required") }), data, root);
  const identity =
    data["config"] === undefined
      ? decode(z.object(ids), data, root)
      : decode(z.object(ids), parseYaml(data["config"], root), `${root}.config`);
  return { type: "workloadIdentity", token, ...identity };
}

function parseYaml(text: string, root: string): unknown {
  try {
    return parse(text, { logLevel: "error" });
  } catch {
    throw configurationProblem(`${root}.config: is not valid YAML`);
  }
}
