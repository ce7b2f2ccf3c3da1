import { type ErrorCode, InfrastructureError } from "../infrastructure/index.ts";

const PATTERNS: readonly (readonly [ErrorCode, readonly string[]])[] = [
  [
    "ERR_CONFIGURATION_PROBLEM",
    [
      "InvalidParameter",
      "notFound",
      "NetcfgInvalidSubnet",
      "Invalid value",
      "AzureBastionSubnet",
      "PrivateEndpointNetworkPoliciesCannotBeEnabledOnPrivateEndpointSubnet",
      "PrivateLinkServiceNetworkPoliciesCannotBeEnabledOnPrivateLinkServiceSubnet",
      "strict decoder error",
    ],
  ],
  [
    "ERR_INFRA_DEPENDENCIES",
    [
      "Conflict",
      "ReadOnlyDisabledSubscription",
      "inactive billing state",
      "is already being used",
      "InUseSubnetCannotBeDeleted",
      "InUseRouteTableCannotBeDeleted",
      "VnetInUse",
      "InternalServerError",
      "internal server error",
      "InternalBillingError",
      "A resource with the ID",
      "already busy for",
      "timeout while waiting for state to become",
      "VnetAddressSpaceCannotChangeDueToPeerings",
      "NetcfgSubnetRangesOverlap",
      "CannotDeleteLoadBalancerWithPrivateLinkService",
    ],
  ],
  [
    "ERR_INFRA_QUOTA_EXCEEDED",
    [
      "(?<!Request)LimitExceeded",
      "Quotas",
      "Quota.{0,500}exceeded",
      "exceeded quota",
      "Quota has been met",
      "exceeding approved.{0,500}quota",
    ],
  ],
  ["ERR_INFRA_RATE_LIMITS_EXCEEDED", ["RequestLimitExceeded", "Throttling", "Too many requests"]],
  [
    "ERR_INFRA_RESOURCES_DEPLETED",
    ["SkuNotAvailable", "ZonalAllocationFailed", "out of stock", "not available in the current hardware cluster"],
  ],
  [
    "ERR_INFRA_UNAUTHENTICATED",
    [
      "InvalidAuthenticationTokenTenant",
      "Authentication failed",
      "invalid_client",
      "invalid character",
      "cannot fetch token",
      "InvalidSubscriptionId",
    ],
  ],
  [
    "ERR_INFRA_UNAUTHORIZED",
    [
      "Unauthorized",
      "AuthorizationFailed",
      "invalid_grant",
      "not authorized",
      "AccessDenied",
      "OperationNotAllowed",
      "no active subscriptions",
      "Authorization Profile was not found",
    ],
  ],
  [
    "ERR_RETRYABLE_CONFIGURATION_PROBLEM",
    ["OverconstrainedZonalAllocationRequest", "The requested configuration is currently not supported"],
  ],
  ["ERR_RETRYABLE_INFRA_DEPENDENCIES", ["RetryableError"]],
];

/** Every code that a message from Azure or Terraform suggests, sorted. */
export function errorCodes(message: string): ErrorCode[] {
  return PATTERNS.filter(([, patterns]) => new RegExp(patterns.join("|"), "i").test(message)).map(([code]) => code);
}

export function configurationProblem(message: string): InfrastructureError {
  return new InfrastructureError(message, { codes: ["ERR_CONFIGURATION_PROBLEM"] });
}
