// The local variables and members of `this` that a handler closes over. Each becomes an `@injected` parameter.
import { type Identifier, Node, Scope, SyntaxKind, type Type, TypeFormatFlags } from "ts-morph";
import { CONTEXT_MEMBERS, SUPPLIED } from "../../templates/runtime/calls/context.js";
import { addTo } from "../model/multimap.js";
import type { Framework } from "./defining-calls.js";
import type { FileContext } from "./file-context.js";
import { BY_HAND, NotConvertible } from "./not-convertible.js";
import { packageAt } from "./packages.js";
import { claimName, contains, isWritten, ownDeclarationsOf, referencesIn, usesOf } from "./syntax.js";
import { capitalised, type Edit, replacing } from "./text.js";

export interface SuppliedParameter {
  name: string;
  type: string;
  optional?: boolean;
  /** The path in the context. The runtime supplies a parameter without one by its type. */
  from?: string;
}

export interface Captures {
  parameters: SuppliedParameter[];
  /** The members of the object that `with` is given. */
  bound: string[];
  /** Variables that are assigned to, which the function reaches through accessors. */
  shared: string[];
  edits: Edit[];
}

/** The context's key for the accessors. */
export const SHARED = "variables";
/** The runtime reads these keys of a context itself. */
const RESERVED = [...SUPPLIED, ...CONTEXT_MEMBERS, "mcpContext", SHARED, "self"];

/** The keys that a handler's last parameter is injected from. A bound value would win over the framework's. */
const FRAMEWORK_KEYS: Record<Framework, string[]> = {
  ai: ["messages", "context"],
  "ai-v5": ["messages", "context"],
  langchain: ["config"],
  mcp: [],
  "mcp-v1": ["extra"],
};

/** Whether a declaration is inside a function or a block of this file. */
function isLocal(declaration: Node): boolean {
  const scope = declaration.getFirstAncestor(
    (node) =>
      Node.isBlock(node) ||
      Node.isSignaturedDeclaration(node) ||
      Node.isIterationStatement(node) ||
      Node.isCatchClause(node) ||
      Node.isModuleBlock(node),
  );
  return scope !== undefined;
}

function typeText(type: Type, at: Node, file: FileContext): string {
  const text = type.getText(at.getSourceFile(), TypeFormatFlags.NoTruncation | TypeFormatFlags.UseFullyQualifiedType);
  // The compiler may spell a type that is not imported with a path of this machine.
  return text.replace(/import\("((?:\w:)?\/[^"]+)"[^)]*\)/g, (_, path: string) => {
    const installed = packageAt(path)?.name.replace("@types/", "");
    return `import(${file.style.quote(installed ?? file.specifier(`${path}.ts`))})`;
  });
}

const mayBeUndefined = (type: Type, at: Node) =>
  type.isAny() ||
  type.isUnknown() ||
  type.getUnionTypes().some((member) => member.isUndefined()) ||
  !(at.getProject().getCompilerOptions().strictNullChecks ?? at.getProject().getCompilerOptions().strict);

function typed(declaration: Node, uses: Node[], file: FileContext): Pick<SuppliedParameter, "type" | "optional"> {
  const declared = declaration.getType();
  // A check around the definition may have narrowed it.
  const isNarrowed = declared.isNullable() && uses.every((use) => !isWritten(use) && !use.getType().isNullable());
  const type = isNarrowed ? declared.getNonNullableType() : declared;
  const node =
    Node.isVariableDeclaration(declaration) || Node.isParameterDeclaration(declaration)
      ? declaration.getTypeNode()
      : undefined;
  const isUsable = node && !isNarrowed && !referencesIn(node).some((name) => ownDeclarationsOf(name).some(isLocal));
  return {
    type: isUsable ? node.getText() : typeText(type, declaration, file),
    optional: mayBeUndefined(type, declaration),
  };
}

function captureVariables(
  handler: Node,
  site: Node,
  framework: Framework,
  names: Set<string>,
  file: FileContext,
  found: Captures,
): void {
  const uses = new Map<Node, Identifier[]>();
  for (const use of referencesIn(handler)) {
    if (use.getText() === "arguments") throw new NotConvertible(use, "its handler uses `arguments`", BY_HAND);
    const [declaration] = ownDeclarationsOf(use);
    if (!declaration || declaration.getSourceFile() !== handler.getSourceFile()) continue;
    if (declaration === handler) throw new NotConvertible(use, "its handler calls itself", BY_HAND);
    if (contains(handler, declaration) || !isLocal(declaration)) continue;
    if (
      !Node.isVariableDeclaration(declaration) &&
      !Node.isParameterDeclaration(declaration) &&
      !Node.isBindingElement(declaration) &&
      !Node.isFunctionDeclaration(declaration)
    ) {
      const next = "Move that declaration to the top of the file.";
      throw new NotConvertible(use, `its handler uses \`${use.getText()}\`, which is declared in a function`, next);
    }
    addTo(uses, declaration, use);
  }

  const holder = claimName(names, SHARED);
  const fields: string[] = [];
  for (const [declaration, own] of uses) {
    const name = own[0]?.getText() ?? "";
    if (usesOf(declaration, name).some(isWritten)) {
      const { type, optional } = typed(declaration, [], file);
      fields.push(
        `${name}: ${declaration.getType().isNullable() || !optional ? typeText(declaration.getType(), declaration, file) : type}`,
      );
      found.shared.push(name);
      for (const use of own) {
        const key = Node.isShorthandPropertyAssignment(use.getParent()) ? `${name}: ` : "";
        found.edits.push(replacing(use, `${key}${holder}.${name}`));
      }
      continue;
    }
    const from = RESERVED.includes(name) || FRAMEWORK_KEYS[framework].includes(name) ? `${name}Value` : name;
    const isReady = Node.isFunctionDeclaration(declaration) || declaration.getEnd() <= site.getStart();
    found.bound.push(isReady ? (from === name ? name : `${from}: ${name}`) : `get ${from}() { return ${name}; }`);
    found.parameters.push({ name, from, ...typed(declaration, own, file) });
  }
  if (fields.length > 0) found.parameters.push({ name: holder, from: SHARED, type: `{ ${fields.join("; ")} }` });
}

const bindsThis = (node: Node) =>
  Node.isClassLikeDeclarationBase(node) || (Node.isSignaturedDeclaration(node) && !Node.isArrowFunction(node));

function captureMembers(handler: Node, names: Set<string>, found: Captures): void {
  const locals = new Map<string, string>();
  for (const self of [SyntaxKind.ThisKeyword, SyntaxKind.SuperKeyword].flatMap((kind) =>
    handler.getDescendantsOfKind(kind),
  )) {
    const scope = self.getFirstAncestor(bindsThis);
    if (scope && scope !== handler && contains(handler, scope)) continue;
    const [access, owner] = [self.getParent(), scope?.getParent()];
    const isMember =
      Node.isPropertyAccessExpression(access) && Node.isIdentifier(access.getNameNode()) && self.getText() === "this";
    if (!isMember || scope === handler || !Node.isClassDeclaration(owner) || !owner.getName() || isLocal(owner)) {
      throw new NotConvertible(
        self,
        "its handler uses `this` as a whole",
        "Use only its members, or tag a method of the class with @tool.",
      );
    }
    const member = access.getName();
    const changes = owner
      .getDescendantsOfKind(SyntaxKind.PropertyAccessExpression)
      .some(
        (one) =>
          one.getName() === member &&
          isWritten(one) &&
          !Node.isConstructorDeclaration(one.getFirstAncestor(Node.isSignaturedDeclaration)),
      );
    if (changes) {
      throw new NotConvertible(
        access,
        `its handler uses \`this.${member}\`, which changes`,
        "Make the handler a method of the class, and call that.",
      );
    }
    const name = locals.get(member) ?? claimName(names, member);
    found.edits.push(replacing(access, name));
    if (locals.has(member)) continue;
    locals.set(member, name);
    const [declaration] = ownDeclarationsOf(access.getNameNode());
    const isMethod = Node.isMethodDeclaration(declaration);
    const hasValue =
      Node.isParameterDeclaration(declaration) ||
      (Node.isPropertyDeclaration(declaration) && declaration.hasInitializer());
    // Any other member may be given a value after the tool is bound, by any code, so it is read at each call.
    const isReady = isMethod || (hasValue && (declaration.isReadonly() || declaration.getScope() === Scope.Private));
    const key = `this${capitalised(member)}`;
    // The cast lets the context reach a private member.
    found.bound.push(isReady ? `${key}: this.${member}${isMethod ? ".bind(this)" : ""}` : "self: this as never");
    const type = `${owner.getName()}[${JSON.stringify(member)}]`;
    const optional = mayBeUndefined(access.getNameNode().getSymbolOrThrow().getTypeAtLocation(owner), owner);
    found.parameters.push({ name, type, optional, from: isReady ? key : `self.${member}` });
  }
}

/** `names` are those that the new function may not give to a parameter. */
export function capturesOf(
  handler: Node,
  site: Node,
  framework: Framework,
  names: Set<string>,
  file: FileContext,
): Captures {
  const found: Captures = { parameters: [], bound: [], shared: [], edits: [] };
  captureVariables(handler, site, framework, names, file, found);
  captureMembers(handler, names, found);
  return found;
}
