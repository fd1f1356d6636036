// The parts of the runtime that only some tools need. A tool names those that it uses, so a bundler drops the rest.
export { seekApproval } from "./approval.js";
export { decode } from "./decode.js";
export { encodeResult } from "./encode.js";
export { injection } from "./inject.js";
export { jsonForm } from "./json-form.js";
export { matchMember } from "./match.js";
