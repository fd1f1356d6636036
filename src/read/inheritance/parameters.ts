// What an ancestor says about its parameters, as notes on the tool's own.
import { ts } from "ts-morph";
import { destructuredKey } from "../arguments/inputs.js";
import { notesOf, type ParameterTag, paramKey, restricts } from "../arguments/notes.js";
import type { Docs } from "../comments/docs.js";
import { docsOf } from "../comments/index.js";
import { refuseTag, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { annotationOf, symbolAt } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import { type CallParameter, isThis } from "../tools/signature.js";
import type { Ancestors, Relation } from "./ancestors.js";

/** Each parameter of an ancestor, with the tool's parameter that it receives, if any does. */
type Pairing = Map<ts.ParameterDeclaration, CallParameter | undefined>;

const nameOf = ({ name }: ts.ParameterDeclaration) => (ts.isIdentifier(name) ? name.text : undefined);

export function pair(
  signature: ts.SignatureDeclaration | undefined,
  relation: Relation,
  params: readonly CallParameter[],
  { checker }: ToolReader,
): Pairing {
  const parameters = signature?.parameters.filter((one) => !isThis(one)) ?? [];
  const typeOf = (parameter: ts.ParameterDeclaration) =>
    checker.getNonNullableType(checker.getTypeAtLocation(parameter));
  const hasSameTypes = () =>
    relation === "wrapped" &&
    parameters.length === params.length &&
    parameters.every(
      (one, index) => typeOf(one) === checker.getNonNullableType((params[index] as CallParameter).typeOf()),
    );
  const isDeclared = parameters.some((one) => params.some(({ declarations }) => declarations.includes(one)));
  const byName = parameters.map((one) =>
    params.find((param) =>
      isDeclared ? param.declarations.includes(one) : param.name !== undefined && param.name === nameOf(one),
    ),
  );
  const isInOrder = !isDeclared && (relation === "same" || (byName.every((param) => !param) && hasSameTypes()));
  return new Map(
    parameters.map((one, index) => {
      const param = isInOrder ? params[index] : byName[index];
      return [one, param?.rest === (one.dotDotDotToken !== undefined) ? param : undefined];
    }),
  );
}

/** The parameter of another function that a type such as `Parameters<typeof charge>[0]` stands for. */
export function borrowedBy({ node }: CallParameter, { checker }: ToolReader): ts.ParameterDeclaration | undefined {
  if (!node || !ts.isIndexedAccessTypeNode(node)) return undefined;
  const list = checker.getTypeFromTypeNode(node.objectType);
  const index = checker.getTypeFromTypeNode(node.indexType);
  if (!checker.isTupleType(list) || !index.isNumberLiteral()) return undefined;
  const label = (list as ts.TupleTypeReference).target.labeledElementDeclarations?.[index.value];
  return label && ts.isParameter(label) ? label : undefined;
}

/** A note whose parameter the tool lacks. */
export interface Unplaced {
  name: string;
  docs: Docs;
}

/** The ancestor's `@param` and `@injected` tags, and the comments on its parameters, weakest first. */
export function notesFrom(
  tags: readonly Tag[],
  pairing: Pairing,
  params: readonly CallParameter[],
  { typeArguments }: Ancestors,
  reader: ToolReader,
  sink: TagSink,
): { notes: ParameterTag[]; unplaced: Unplaced[] } {
  const { checker } = reader;
  const notes: ParameterTag[] = [];
  const unplaced: Unplaced[] = [];
  const place = (param: CallParameter | undefined, name: string, path: string[], docs: Docs | undefined, tag?: Tag) => {
    if (!docs) return;
    // The context's key is the name that the tag was written for.
    const injected = docs.injected && { injected: { ...docs.injected, key: path.at(-1) ?? name } };
    if (param) notes.push({ path: [paramKey(param), ...path], docs: { ...docs, ...injected }, tag, used: false });
    else if (restricts(docs)) unplaced.push({ name, docs });
  };

  for (const [parameter, param] of pairing) {
    const written = annotationOf(parameter);
    if (param && written) addWrittenType(param, writtenFor(written, typeArguments, checker), checker);
    if (param?.declarations.includes(parameter)) continue;
    const name = nameOf(parameter) ?? "";
    place(param, name, [], docsOf(parameter, reader));
    for (const element of ts.isObjectBindingPattern(parameter.name) ? parameter.name.elements : []) {
      const key = destructuredKey(element);
      if (key !== undefined) place(param, key, [key], docsOf(element, reader));
    }
  }

  const parameters = [...pairing.keys()];
  const holds = (type: ts.Type, key: string) => checker.getNonNullableType(type).getProperty(key) !== undefined;
  for (const { path, docs, tag } of notesOf(tags, sink)) {
    const [first = "", ...rest] = path;
    const named = parameters.find((one) => nameOf(one) === first);
    const namesake = named ? undefined : params.find(({ name }) => name === first);
    if (named || namesake) {
      place(named ? pairing.get(named) : namesake, first, rest, docs, tag);
      continue;
    }
    const holder = parameters.find((one) => holds(checker.getTypeAtLocation(one), first));
    const param = holder ? pairing.get(holder) : params.find((one) => holds(one.typeOf(), first));
    const unnamed = parameters.find((one) => nameOf(one) === undefined);
    if (holder || param) place(param, first, path, docs, tag);
    // A destructured parameter has no name, so the comment makes one up.
    else if (unnamed && (rest.length > 0 || !restricts(docs) || docs.injected?.from))
      place(pairing.get(unnamed), first, rest, docs, tag);
    else if (tag && restricts(docs)) {
      const message = `@${tag.written} names "${path.join(".")}", which is no parameter or property of this function.`;
      refuseTag(sink, tag, { code: "unknown-parameter", message, next: "Correct the name, or remove the tag." });
    }
  }
  return { notes, unplaced };
}

/** Where an interface says `Cents` and its method `number`, the tags on `Cents` still hold. */
function addWrittenType(param: CallParameter, node: ts.TypeNode, checker: ts.TypeChecker): void {
  const isSame = (other: ts.TypeNode) =>
    other.getText() === node.getText() && checker.getTypeFromTypeNode(other) === checker.getTypeFromTypeNode(node);
  const known = param.inheritedNodes ?? [];
  const addsNothing = param.node && (ts.isToken(node) || isSame(param.node));
  if (!addsNothing && !known.some(isSame)) param.inheritedNodes = [...known, node];
}

/** The type that was written for a type parameter, or else the node itself. */
function writtenFor(node: ts.TypeNode, given: Ancestors["typeArguments"], checker: ts.TypeChecker): ts.TypeNode {
  let written = node;
  for (let steps = given.size; steps > 0 && ts.isTypeReferenceNode(written); steps--) {
    const parameter = symbolAt(checker, written.typeName)?.declarations?.[0];
    written = (parameter && given.get(parameter)) ?? written;
  }
  return written;
}
