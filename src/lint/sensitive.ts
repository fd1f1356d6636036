// Which arguments should come from the caller's context, as a model can be talked into setting them to anything.
import { isCredential } from "../../templates/runtime/results/credentials.js";
import type { Tool } from "../model/tool.js";
import type { ArgumentField } from "./fields.js";
import { wordsOf } from "./words.js";

/** Names that mark a secret in an argument, though in a result they are often public. */
const SECRET_ARGUMENT = /(^| )(bearer|(ssh|service|app|subscription|brave) ?keys?)$/;
/** Any other token is taken for a secret unless its name or description says this. */
const OTHER_TOKEN =
  /\b(pag(e|es|ing|ination)|cursor|continu\w+|next|previous|sync|resume|idempoten\w+|client|device|stop|symbol|ticker|coin|crypto\w*|contract|swap|word|design)\b/i;
const SAYS_SECRET =
  /^(the |your |an? )?(\w+ )?(api key|access token|bearer token|secret key|password)( (for|of|to|used)\b|[.,]|$)/i;

const CALLER =
  /^((current|my|acting|calling|requesting|authenticated|auth|logged in|signed in|session) (user|account|customer|member|tenant|org)( (id|email|name|role))?|(caller|requester|tenant)( id)?|(actor|viewer|principal) id|is admin|on behalf of)$/;
const USER = /^(user ?(id|email|name|role)|uid|(org|organi[sz]ation) id)$/;
const OWNER =
  /(^| )(user|account|customer|member|employee|owner|author|org|organi[sz]ation|workspace|session)( (id|email|name))?$/;
const SAYS_CALLER =
  /\b(caller|requester|(current|logged[- ]in|signed[- ]in|authenticated|calling|requesting) (user|customer|account|member|session)|making the (request|call))\b/i;
const SAYS_OTHER =
  /\b(another|other|any|recipient|assignee|target|to (assign|invite|add|remove|look up|notify|mention|ban|message))\b/i;

const phraseOf = (name: string) => wordsOf(name).join(" ");
const isOpen = ({ members }: ArgumentField) =>
  members.some((one) => !one.enum && one.type !== "boolean" && one.type !== "null");

export function looksSecret(field: ArgumentField): boolean {
  const [name, description] = [phraseOf(field.name), field.description ?? ""];
  if (!isOpen(field)) return false;
  // An argument's description can tell what kind of token it is.
  const isNamedSo = name !== "token" && isCredential(field.name);
  if (isNamedSo || SECRET_ARGUMENT.test(name) || SAYS_SECRET.test(description)) return true;
  const isText = field.members.some((one) => one.type === "string");
  return isText && /(^| )(token|auth|cookie)$/.test(name) && !OTHER_TOKEN.test(`${name} ${description}`);
}

/** `injected` holds the names that any tool takes from the context. */
export function looksLikeCaller(field: ArgumentField, tool: Tool, injected: Set<string>): boolean {
  const [name, description] = [phraseOf(field.name), field.description ?? ""];
  if (OWNER.test(name) && SAYS_CALLER.test(description) && !SAYS_OTHER.test(description)) return true;
  if (!field.isParameter) return false;
  const toolName = phraseOf(tool.name);
  // In `getUser` or `addUserToTeam` the user is what the tool acts on.
  const [subject] = name.replace(/^(user|is )/, (word) => (word === "user" ? "user " : "")).split(" ");
  const actsOnIt = new RegExp(`(^| )${subject}s?($| (to|from|by|in|as) )`).test(toolName);
  if (actsOnIt || SAYS_OTHER.test(description)) return false;
  if (CALLER.test(name)) return true;
  // If the caller's identity is already injected, an id among the arguments is someone else's.
  const knowsCaller = Object.keys(tool.injected).some((one) => OWNER.test(phraseOf(one)) || CALLER.test(phraseOf(one)));
  return !knowsCaller && (USER.test(name) || (OWNER.test(name) && injected.has(field.name)));
}
