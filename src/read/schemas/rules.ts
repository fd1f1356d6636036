// The text that stands for a refinement or a transform in `tools.json`, so that a change to one is reviewed.
import { ts } from "ts-morph";
import { digest } from "../../files/digest.js";
import { isReferenceName } from "../syntax.js";
import type { Binding, Bindings } from "./bindings.js";

const LONGEST_RULE = 200;

/** Without comments or layout, so that only a change of meaning shows. */
function plainText(node: ts.Node): string {
  if (ts.isSourceFile(node)) return node.text.replace(/\s+/g, "");
  const tokens: string[] = [];
  const visit = (one: ts.Node): void => {
    if (one.kind <= ts.SyntaxKind.LastToken)
      tokens.push(ts.isStringLiteral(one) ? JSON.stringify(one.text) : one.getText());
    else if (!ts.isJSDoc(one)) one.getChildren().forEach(visit);
  };
  visit(node);
  return tokens
    .filter((token) => token !== ";")
    .join(" ")
    .replace(/, (?=[)\]}])/g, "")
    .replace(/ ?\. | (?=[,)])|(?<=\() |\r/g, (found) => found.trim());
}

const declaredValue = (node: ts.Node) => (ts.isVariableDeclaration(node) ? node.initializer : node);

/** What a call or a class makes, such as a database client, may lead on to the whole program. */
const leadsOn = (node: ts.Node): boolean =>
  !(ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isAwaitExpression(node) || ts.isClassLike(node));

export interface RuleReader {
  /** Whether the argument names a function of the user's. */
  namesFunction(argument: ts.Expression): boolean;
  /** The rule's own code, and then a digest of the functions and constants that it uses. */
  textOf(argument: ts.Expression): string;
}

/** `watch` is told each file that a rule's text depends on. */
export function createRuleReader(bindings: Bindings, watch: (file: ts.SourceFile) => void): RuleReader {
  function bindingOf(node: ts.Node): Binding | undefined {
    let found = ts.isIdentifier(node) ? bindings.local(node.getSourceFile(), node.text, "value") : undefined;
    if (ts.isPropertyAccessExpression(node)) {
      const owner = bindingOf(node.expression);
      if (owner?.kind === "module") found = bindings.exported(owner.file, node.name.text, "value");
    }
    for (const { from } of found?.hops ?? []) watch(from);
    if (found && found.kind !== "package") watch(found.file);
    return found;
  }

  function valuesNamedBy(node: ts.Node): ts.Node[] {
    const binding = bindingOf(node);
    return binding?.kind === "local" ? binding.nodes.flatMap((one) => declaredValue(one) ?? []) : [];
  }

  const functionNamedBy = (node: ts.Node) => valuesNamedBy(node).findLast(ts.isFunctionLike);

  function valuesUsedBy(rule: ts.Node): ts.Node[] {
    const used = new Set([rule]);
    for (const user of used) {
      if (user !== rule && !leadsOn(user)) continue;
      const declared = new Set<string>();
      const names: ts.Node[] = [];
      (function visit(node: ts.Node): void {
        if (ts.isTypeNode(node)) return;
        const isVariable = ts.isParameter(node) || ts.isVariableDeclaration(node) || ts.isBindingElement(node);
        if (isVariable) declared.add(node.name.getText());
        if (ts.isPropertyAccessExpression(node) || (ts.isIdentifier(node) && isReferenceName(node))) names.push(node);
        ts.forEachChild(node, visit);
      })(user);
      const outer = names.filter((name) => !(ts.isIdentifier(name) && declared.has(name.text)));
      for (const value of outer.flatMap(valuesNamedBy)) used.add(value);
    }
    return [...used].slice(1);
  }

  return {
    namesFunction: (argument) => functionNamedBy(argument) !== undefined,
    textOf(argument) {
      const rule = functionNamedBy(argument) ?? argument;
      const text = plainText(rule);
      const own = text.length > LONGEST_RULE ? `${text.slice(0, LONGEST_RULE)}… ${digest(text).slice(0, 8)}` : text;
      const used = valuesUsedBy(rule).map(plainText);
      return used.length > 0 ? `${own} /* uses ${digest(used.join("\n")).slice(0, 8)} */` : own;
    },
  };
}
