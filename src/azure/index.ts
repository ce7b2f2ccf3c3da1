export { type AzureClient, AzureError, type ClientFactory, type ClientRequest } from "./arm/client.ts";
export { type SdkClientOptions, sdkClients } from "./arm/sdk.ts";
export type { InfrastructureConfig } from "./config/schema.ts";
export {
  type AzureOptions,
  type InfrastructureOperatorOptions,
  azureInfrastructure,
  infrastructureOperator,
} from "./controller.ts";
export type { InfrastructureStatus } from "./status.ts";
export { type Strategy, selectStrategy } from "./strategy.ts";
