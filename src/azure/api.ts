export const GROUP = "azure.provider.extensions.gardener.cloud";
export const API_VERSION = `${GROUP}/v1alpha1` as const;

/** Names the zone that took over the single subnet, and so keeps its names. Flow state has it under the same key. */
export const MIGRATED_ZONE = `migration.${GROUP}/zone`;
