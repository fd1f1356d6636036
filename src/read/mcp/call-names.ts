// What the name of a call says that it does. Types cannot say, since a body's imports and locals are not loaded.
import { ts } from "ts-morph";

const RELEASES =
  /^(?:release(?:Lock|Connection)?|unlock|dispose|\$?disconnect|rollback|(?:rollback|abort)Transaction|endSession|clear(?:Timeout|Interval))$/i;
/** With an argument these are as likely to be an action, as `tickets.close(id)` is. */
const RELEASES_ITSELF = /^(?:close|end)$/;
const RUNS_SQL = /^(?:query|execute|exec|run|raw|sql)$/;
const ROLLBACK_SQL = /^\w*["'`]\s*rollback\b[\w\s]*;?["'`]$/i;

const LOGS =
  /^(?:log|trace|debug|info|warn|error|fatal|(?:log|capture|record|report|notice)(?:Error|Exception|Warning)|captureMessage)$/;
const WRITES_LOG = /^process\.std(?:err|out)\.write$/;
/** A name that begins with one of these verbs is an action's, unless it ends as `cancelReason` does. */
const ACTS =
  /^(?:cancel|charge|commit|delete|destroy|enqueue|mark|notify|pay|publish|refund|revoke|save|send|undo|update|write)(?![a-z])(?!\w*(?:Error|Exception|Hint|Label|Message|Prompt|Question|Reason|Text|Url)$)/;
const TESTS = /^(?:is[A-Z]\w*|includes|startsWith|endsWith|toString)$/;
const ERROR_CLASS = /^(?:[A-Z]\w*)?(?:Error|Exception)$/;
const MAKES_VALUE =
  /^(?:String|Number|Boolean|BigInt|Date(?:\.(?:now|parse))?|RegExp|Map|Set|URL|URLSearchParams|parse(?:Int|Float)|(?:en|de)codeURI(?:Component)?|structuredClone|(?:Math|JSON|Intl)\.\w+|Object\.(?:keys|values|entries|fromEntries|hasOwn)|performance\.now|toolResult|Promise\.(?:reject|resolve|all|allSettled|any))$/;
const MAKES_MESSAGE = /^(?:String|JSON\.stringify|Promise\.reject|toolResult)$/;
const READS_VALUE =
  /^(?:slice|substr(?:ing)?|trim(?:Start|End)?|pad(?:Start|End)|to(?:Lower|Upper)Case|toFixed|to(?:ISO|Date|Locale\w*)String|getTime|(?:i|lastI)ndexOf|charAt|at|has|keys|values|entries|test|concat|flat|toReversed|toJSON)$/;
/** Unless they are given only text or a pattern, these are as likely to be an action, as `rows.replace(id, row)` is. */
const READS_TEXT = /^(?:split|join|replace(?:All)?|match(?:All)?)$/;
/** What `rooms.join("lobby")` is given, and no separator. */
const QUOTED_NAME = /^\W[a-z][\w.:-]*\W$/i;
const ITERATES = /^(?:map|flatMap|forEach|filter|find(?:Last)?(?:Index)?|some|every|reduce(?:Right)?)$/;
const CHAINS = /^(?:then|catch|finally)$/;

const lastName = (callee: ts.Node): string => (ts.isPropertyAccessExpression(callee) ? callee.name : callee).getText();
export const methodName = (callee: ts.Node): string => (ts.isPropertyAccessExpression(callee) ? callee.name.text : "");

export function releases(callee: ts.Node, [first]: readonly ts.Node[]): boolean {
  const name = lastName(callee);
  if (RELEASES.test(name)) return true;
  return first ? RUNS_SQL.test(name) && ROLLBACK_SQL.test(first.getText()) : RELEASES_ITSELF.test(name);
}

const logs = (callee: ts.Node): boolean => LOGS.test(lastName(callee)) || WRITES_LOG.test(callee.getText());

export const namesAction = (callee: ts.Node): boolean => ACTS.test(lastName(callee));

/** Whether the call makes a log, an error or text of what it is given. */
export const takesWording = (callee: ts.Node): boolean =>
  logs(callee) || [ERROR_CLASS, MAKES_MESSAGE].some((names) => names.test(callee.getText()));

/** Whether the call logs, tests a value, or is one of the language's that only make a value. */
export const isHarmless = (callee: ts.Node): boolean =>
  [MAKES_VALUE, ERROR_CLASS].some((names) => names.test(callee.getText())) ||
  logs(callee) ||
  TESTS.test(lastName(callee));

export const makesError = (node: ts.Node | undefined): boolean =>
  !!node && ts.isNewExpression(node) && ERROR_CLASS.test(node.expression.getText());

const isFixedText = (node: ts.Node): boolean => ts.isLiteralExpression(node) || lastName(node) === "EOL";

/** Whether the call looks like a built-in method that changes nothing. `resolve` gives what a constant was set to. */
export function readsValue(callee: ts.Node, written: readonly ts.Node[], resolve: (node: ts.Node) => ts.Node): boolean {
  if (!ts.isPropertyAccessExpression(callee)) return false;
  const [owner, given] = [resolve(callee.expression), written.map(resolve)];
  const [name, first] = [callee.name.text, given[0]];
  // Any other `get` may take something, as a pool's does.
  if (name === "get") return ts.isNewExpression(owner) && /^(?:Weak)?Map$/.test(owner.expression.getText());
  if (!READS_TEXT.test(name)) return READS_VALUE.test(name);
  if (first && ts.isRegularExpressionLiteral(first)) return true;
  return given.every(isFixedText) && !(name === "join" && QUOTED_NAME.test(first?.getText() ?? ""));
}

/** The callbacks of a method of an array or a promise, which does nothing but call them. */
export function callbacksOf(callee: ts.Node, given: readonly ts.Node[]): readonly ts.Node[] | undefined {
  const name = methodName(callee);
  if (CHAINS.test(name) || name === "toSorted") return given;
  if (callee.getText() === "Array.from") return given.slice(1);
  return ITERATES.test(name) && given[0] ? [given[0]] : undefined;
}

/** Whether the call holds nothing while its callback runs. Any but the methods of arrays and promises may. */
export const holdsNothing = (callee: ts.Node): boolean =>
  [ITERATES, CHAINS, /^from(?:Async)?$/].some((names) => names.test(methodName(callee)));
