// The config's types that extensions bring. Naming a file here also gives users the fields that it adds to the core's.
export type { A2aTool } from './a2a/config.ts';
export type { BackendConfig } from './backend/config.ts';
export type { BatchConfig } from './batch/extension.ts';
export type { BridgeConfig } from './bridge/extension.ts';
export type { ComponentSpec } from './components/config.ts';
export type { EmbedConfig } from './editors/extension.ts';
export type { HandoverConfig, Webhook } from './handover/config.ts';
export type { HttpTool } from './http/config.ts';
export type { KnowledgeSource } from './knowledge/config.ts';
export type { EmbeddingModelConfig } from './knowledge/search/config.ts';
export type { McpServer } from './mcp/extension.ts';
export type { OpenApi } from './openapi/config.ts';
export type { Destinations } from './navigation/extension.ts';
export type { PageTool } from './page/extension.ts';
export type { Price, Prices } from './operators/extension.ts';
export type { TelemetryConfig } from './telemetry/extension.ts';
