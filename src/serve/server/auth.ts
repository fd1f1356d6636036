import {
  type AuthInfo,
  type AuthMetadataOptions,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  OAuthErrorCode,
  oauthMetadataResponse,
  requireBearerAuth,
} from "@modelcontextprotocol/server";
import { createLocalJWKSet, createRemoteJWKSet, errors, type JSONWebKeySet, type JWTPayload, jwtVerify } from "jose";
import { secureUrl } from "./addresses.js";
import { badSetting, unsetSetting } from "./context-module.js";
import type { CustomAuth, JwtAuth } from "./settings.js";

/** Gives the caller, or `undefined` for a token that is not valid. It throws when it cannot tell. */
type TokenCheck = CustomAuth["verify"];

const METADATA_PATH = "/.well-known/oauth-protected-resource";

/** These say that the key set could not be had, which is no fault of the token. */
const KEY_SET_FAILURES = [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code];

function scopesOf({ scope, scp }: JWTPayload): string[] {
  const granted = scope ?? scp;
  const list: unknown[] = Array.isArray(granted) ? granted : typeof granted === "string" ? granted.split(" ") : [];
  return list.filter((one): one is string => typeof one === "string" && one !== "");
}

function keySet(jwks: JwtAuth["jwks"]) {
  if (typeof jwks === "string") return createRemoteJWKSet(secureUrl(jwks, "server.auth.jwks"));
  if (Array.isArray(jwks?.keys)) return createLocalJWKSet(jwks as JSONWebKeySet);
  throw (jwks ? badSetting : unsetSetting)("server.auth.jwks", "the URL of the issuer's key set, or the set");
}

function jwtCheck({ issuer, audience, jwks }: JwtAuth): TokenCheck {
  // jose skips a check whose value is missing, as that of an unset environment variable is.
  if (!issuer) throw unsetSetting("server.auth.issuer", "the `iss` of the tokens");
  if (!audience) throw unsetSetting("server.auth.audience", "the `aud` of the tokens");
  const keys = keySet(jwks);
  return async (token) => {
    try {
      const { payload } = await jwtVerify(token, keys, { issuer, audience, requiredClaims: ["exp", "sub"] });
      const { sub: subject } = payload;
      return typeof subject === "string" && subject
        ? { subject, scopes: scopesOf(payload), claims: payload }
        : undefined;
    } catch (error) {
      if (error instanceof errors.JOSEError && !KEY_SET_FAILURES.includes(error.code)) return undefined;
      throw error;
    }
  };
}

/** Throws at once if the settings are incomplete. */
export function tokenCheck(auth: JwtAuth | CustomAuth): TokenCheck {
  if (auth.issuer && URL.canParse(auth.issuer)) secureUrl(auth.issuer, "server.auth.issuer");
  if (!("verify" in auth)) return jwtCheck(auth);
  if (!auth.verify) throw badSetting("server.auth.verify", "a function");
  return (token) => auth.verify(token);
}

async function authInfoOf(token: string, check: TokenCheck, onerror: (error: unknown) => void): Promise<AuthInfo> {
  let verified: Awaited<ReturnType<TokenCheck>>;
  try {
    verified = await check(token);
    if (verified && !(typeof verified.subject === "string" && verified.subject)) {
      throw new TypeError("server.auth.verify must give an object with a subject, or undefined.");
    }
    // One text would pass for a list, and "not-admin" includes "admin".
    if (verified?.scopes !== undefined && !Array.isArray(verified.scopes)) {
      throw new TypeError('server.auth.verify must give scopes as a list, such as scope.split(" ").');
    }
  } catch (error) {
    onerror(error);
    throw error;
  }
  if (!verified) throw new OAuthError(OAuthErrorCode.InvalidToken, "The token is not valid for this server");
  const { subject, scopes = [], claims = {} } = verified;
  const { exp, client_id: clientId, azp } = claims;
  return {
    token,
    clientId: String(clientId ?? azp ?? subject),
    scopes,
    // The SDK refuses a token with no end, such as an API key, though each request is checked afresh.
    expiresAt: typeof exp === "number" ? exp : Number.MAX_SAFE_INTEGER,
    extra: { ...claims, sub: subject },
  };
}

/** The RFC 9728 document, at the path for the server's URL and at the root, as clients try both. */
function metadataResponse(request: Request, url: URL, { issuer, scopes }: JwtAuth | CustomAuth): Response | undefined {
  const { pathname } = new URL(request.url);
  if (!issuer || !URL.canParse(issuer) || !pathname.startsWith(METADATA_PATH)) return undefined;
  const { method, headers } = request;
  const asked = pathname === METADATA_PATH ? getOAuthProtectedResourceMetadataUrl(url) : request.url;
  return oauthMetadataResponse(new Request(asked, { method, headers }), {
    resourceServerUrl: url,
    // Only the issuer goes into this document.
    oauthMetadata: { issuer } as AuthMetadataOptions["oauthMetadata"],
    ...(scopes && { scopesSupported: scopes }),
  });
}

/** Gives what a request's token says, or else the response to send: the metadata, or a challenge. */
export function authGate(
  auth: JwtAuth | CustomAuth,
  check: TokenCheck,
  url: URL,
  onerror: (error: unknown) => void,
): (request: Request) => Response | Promise<AuthInfo | Response> {
  const bearer = requireBearerAuth({
    verifier: { verifyAccessToken: (token) => authInfoOf(token, check, onerror) },
    requiredScopes: auth.scopes ?? [],
    ...(auth.issuer && URL.canParse(auth.issuer) && { resourceMetadataUrl: getOAuthProtectedResourceMetadataUrl(url) }),
  });
  return (request) =>
    request.url.includes("/.well-known/")
      ? (metadataResponse(request, url, auth) ?? new Response(null, { status: 404 }))
      : bearer(request);
}
