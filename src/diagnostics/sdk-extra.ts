/** What `migrate`, `serve` and `call` advise for a function that takes the `extra` of version 1 of the MCP SDK. */
export const IN_PLACE_OF_EXTRA = "take `@injected progress`, an `AbortSignal` or an `McpContext` in its place";
