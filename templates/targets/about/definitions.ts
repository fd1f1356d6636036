// The definitions of the targets that import an SDK, which toolcast itself cannot load.
import { aiDefinition, aiOffers, langChainOffers } from "../frameworks/definitions.js";
import { listing } from "../mcp/listing.js";
import type { ToolDefinitions } from "./target.js";

export const langChainDefinitions: ToolDefinitions = (tools) =>
  langChainOffers(tools, {}).map(({ tool: { name, description }, schema }) => ({ name, description, schema }));

export const aiDefinitions: ToolDefinitions = (tools, options) =>
  aiOffers(tools, options).map((offer) => ({ name: offer.tool.name, ...aiDefinition(offer, options) }));

export const mcpDefinitions: ToolDefinitions = (tools) => tools.map((tool) => listing(tool));
