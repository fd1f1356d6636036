// What a client on revision 2026-07-28 carries from one round of a call to the next, so that any process can go on.
import {
  createRequestStateCodec,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { ANSWER_SECONDS } from "./forms.js";

export interface CallState {
  /** The client's own answers so far. It could have given any, so it gains nothing by changing them. */
  answers: Record<string, unknown>;
  /** The `requestState` of a function that returned an `InputRequiredResult`. */
  own?: string | undefined;
}

export interface StateCodec {
  read(request: ServerContext, target: string): Promise<CallState>;
  write(state: CallState, request: ServerContext, target: string): Promise<string | undefined>;
}

const UNSIGNED = "toolcast:";

function unsignedState(text: string): CallState {
  if (!text.startsWith(UNSIGNED)) return { answers: {}, own: text };
  const { answers, own } = JSON.parse(text.slice(UNSIGNED.length)) as CallState;
  return { answers: { ...answers }, own: typeof own === "string" ? own : undefined };
}

/** With a key, state is signed, expires, and holds only for the same user and the same `target`. */
export function stateCodec(key: string | Uint8Array | undefined): StateCodec {
  const signer =
    key === undefined
      ? undefined
      : createRequestStateCodec<CallState & { target: string }>({
          key,
          ttlSeconds: ANSWER_SECONDS,
          bind: ({ mcpReq, http }) =>
            JSON.stringify([mcpReq.method, http?.authInfo?.clientId, http?.authInfo?.extra?.["sub"]]),
        });
  return {
    async read(request, target) {
      const text = request.mcpReq.requestState<string>();
      if (text === undefined) return { answers: {} };
      try {
        if (!signer) return unsignedState(text);
        const state = await signer.verify(text, request);
        if (state.target === target) return state;
      } catch {
        // The reason would help only someone who forges state.
      }
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Invalid or expired requestState");
    },
    async write(state, request, target) {
      if (signer) return signer.mint({ ...state, target }, request);
      return Object.keys(state.answers).length > 0 ? UNSIGNED + JSON.stringify(state) : state.own;
    },
  };
}
