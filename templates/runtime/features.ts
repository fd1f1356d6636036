// The parts of the runtime that only some tools need. A tool names those that it uses, so a bundler drops the rest.
export { seekApproval } from "./approval.js";
export { decode } from "./decode.js";
export { encodeObject } from "./encode.js";
export { injection } from "./inject.js";
export { matchMember } from "./match.js";
