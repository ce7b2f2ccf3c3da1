import { type Command, InvalidArgumentError, Option } from "commander";
import type { DeploymentOptions } from "../manager/options.ts";
import { secondsBetween } from "./flags.ts";

export interface ListenAddress {
  readonly host: string | undefined;
  readonly port: number;
}

export interface DeploymentFlags {
  readonly leaderElectionNamespace?: string;
  readonly shardingNamespace?: string;
  /** In seconds. */
  readonly leaseDuration?: number;
  readonly http?: ListenAddress;
  readonly statusPage?: ListenAddress;
  readonly webhookCerts?: string;
  readonly webhookAddress?: ListenAddress;
}

/** Adds the flags that replace a manager's own `DeploymentOptions`. */
export function withDeploymentFlags(command: Command): Command {
  const sharding = new Option(
    "--sharding-namespace <namespace>",
    "divide the clusters between replicas, by Leases there",
  );
  return command
    .option("--leader-election-namespace <namespace>", "let one replica work at a time, by a Lease there")
    .addOption(sharding.conflicts("leaderElectionNamespace"))
    .addOption(leaseDurationOption())
    .option("--http <[host:]port>", "serve /healthz, /readyz and /metrics (default host: 127.0.0.1)", parseAddress)
    .addOption(statusPageOption())
    .option("--webhook-certs <folder>", "serve the webhooks, with tls.crt and tls.key from there")
    .option("--webhook-address <[host:]port>", "where to serve them (default: 127.0.0.1:9443)", parseAddress);
}

export function leaseDurationOption(): Option {
  const description = "how long a silent replica keeps a Lease (default: as the manager says, or 15s)";
  return new Option("--lease-duration <duration>", description).argParser(secondsBetween("1s", "1d"));
}

export function statusPageOption(): Option {
  const description = "serve the status page; espalier explain looks at 8090 (default host: 127.0.0.1)";
  return new Option("--status-page <[host:]port>", description).argParser(parseAddress);
}

export function toDeploymentOptions(flags: DeploymentFlags, own: DeploymentOptions): DeploymentOptions {
  const { leaderElectionNamespace, shardingNamespace, leaseDuration, http, statusPage } = flags;
  const moved = <T extends object>(options: T | undefined, namespace?: string) =>
    namespace ? { ...options, namespace } : undefined;
  const { leaderElection, sharding } =
    (leaderElectionNamespace ?? shardingNamespace) === undefined
      ? own
      : {
          leaderElection: moved(own.leaderElection, leaderElectionNamespace),
          sharding: moved(own.sharding, shardingNamespace),
        };
  // An unset variable in a script must not quietly let every replica work at once.
  if (leaderElectionNamespace === "" || shardingNamespace === "")
    throw new Error("the namespace for Leases is empty; name one");
  if (leaseDuration && !leaderElection && !sharding) {
    throw new Error("--lease-duration needs --leader-election-namespace or --sharding-namespace");
  }
  const { webhookCerts: certificates = own.webhookServer?.certificates, webhookAddress } = flags;
  if (certificates === "" || (webhookAddress && !certificates)) {
    throw new Error("the webhooks need a certificate; name its folder with --webhook-certs");
  }
  const webhookServer =
    certificates === undefined ? undefined : { ...own.webhookServer, ...webhookAddress, certificates };
  const timed = <T extends object>(options: T | undefined) =>
    options && { ...options, ...(leaseDuration && { leaseDuration: leaseDuration * 1000 }) };
  return { leaderElection: timed(leaderElection), sharding: timed(sharding), http, statusPage, webhookServer };
}

/** As in Go, `:8080` means every interface. */
export function parseAddress(text: string): ListenAddress {
  const [, host, port] = /^(?:\[?([^[\]]*)\]?:)?(\d{1,5})$/.exec(text) ?? [];
  if (!port || Number(port) > 65_535) throw new InvalidArgumentError("Give a port or host:port, such as 0.0.0.0:8080.");
  return { host: host === "" ? "0.0.0.0" : host, port: Number(port) };
}
