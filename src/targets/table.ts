// Written by `npm run tables` from templates/targets. Do not edit.

import { ANTHROPIC } from "../../templates/targets/dialects/anthropic.js";
import { GEMINI } from "../../templates/targets/dialects/gemini.js";
import { MCP } from "../../templates/targets/dialects/mcp.js";
import { OLLAMA } from "../../templates/targets/dialects/ollama.js";
import { OPENAI } from "../../templates/targets/dialects/openai.js";
import { OPENAPI } from "../../templates/targets/dialects/openapi.js";
import { PORTABLE } from "../../templates/targets/dialects/portable.js";

export const TARGET_TABLE = {
  "openai-chat": {
    kind: "provider",
    mostTools: 128,
    longestDescription: 1024,
    dialect: OPENAI,
    loadDefinitions: async () => (await import("../../templates/targets/openai-chat.js")).definitionsFor,
  },
  "openai-responses": {
    kind: "provider",
    dialect: OPENAI,
    loadDefinitions: async () => (await import("../../templates/targets/openai-responses.js")).definitionsFor,
  },
  anthropic: {
    kind: "provider",
    dialect: ANTHROPIC,
    loadDefinitions: async () => (await import("../../templates/targets/anthropic.js")).definitionsFor,
  },
  gemini: {
    kind: "provider",
    mostTools: 512,
    takesDots: true,
    dialect: GEMINI,
    loadDefinitions: async () => (await import("../../templates/targets/gemini.js")).definitionsFor,
  },
  "gemini-interactions": {
    kind: "provider",
    mostTools: 512,
    takesDots: true,
    dialect: GEMINI,
    loadDefinitions: async () => (await import("../../templates/targets/gemini-interactions.js")).definitionsFor,
  },
  bedrock: {
    kind: "provider",
    dialect: ANTHROPIC,
    loadDefinitions: async () => (await import("../../templates/targets/bedrock.js")).definitionsFor,
  },
  ollama: {
    kind: "provider",
    takesDots: true,
    dialect: OLLAMA,
    loadDefinitions: async () => (await import("../../templates/targets/ollama.js")).definitionsFor,
  },
  langchain: {
    kind: "framework",
    dialect: OPENAPI,
    loadDefinitions: async () => (await import("../../templates/targets/about/definitions.js")).langChainDefinitions,
  },
  ai: {
    kind: "framework",
    dialect: PORTABLE,
    loadDefinitions: async () => (await import("../../templates/targets/about/definitions.js")).aiDefinitions,
  },
  "openai-agents": {
    kind: "framework",
    dialect: OPENAI,
    loadDefinitions: async () => (await import("../../templates/targets/openai-responses.js")).definitionsFor,
  },
  mcp: {
    kind: "protocol",
    takesDots: true,
    dialect: MCP,
    loadDefinitions: async () => (await import("../../templates/targets/about/definitions.js")).mcpDefinitions,
  },
  "ai-v5": { kind: "bridge" },
  "mcp-v1": { kind: "bridge" },
  otel: { kind: "extension" },
  search: { kind: "extension" },
  code: { kind: "extension" },
} as const;
