import { ts } from "ts-morph";
import { SUPPLIED } from "../../model/tool.js";
import { injectedName } from "../arguments/notes.js";
import { commentsBefore, docCommentsAmong, scanAll } from "../comments/locate.js";
import type { Tag } from "../comments/scan.js";
import { annotationOf } from "../compiler.js";
import { guardedOverrides } from "../inheritance/lost-guards.js";
import type { Roots } from "../loading/reach.js";
import { namesMcpType } from "../mcp/parameters.js";
import { returnNodeOf } from "../syntax.js";
import { type Callable, type Candidate, candidatesOf, initializerOf } from "./candidates.js";
import { exposedNames } from "./exposes.js";
import { bodyStatements, typesWrittenFor } from "./objects.js";
import { reexportsIn } from "./reexports.js";
import { plainFunction } from "./signature.js";

function signatureNodes(written: Callable, candidate: Candidate): (ts.Node | undefined)[] {
  const { text } = written.getSourceFile();
  // The type of a value that the runtime supplies is checked, so it is loaded.
  const isFromContext = ({ name, value }: Tag) => name === "injected" && !SUPPLIED.includes(value.replace(/^.*\s/, ""));
  const names = candidate.comment.tags.filter(isFromContext).map(injectedName);
  const isInjected = (parameter: ts.ParameterDeclaration) =>
    (ts.isIdentifier(parameter.name) && names.includes(parameter.name.text)) ||
    scanAll(text, docCommentsAmong(commentsBefore(parameter, text), text)).tags.some(isFromContext);
  const parameters = written.parameters.filter(
    (one) => !isInjected(one) || SUPPLIED.includes(one.name.getText()) || namesMcpType(one.type),
  );
  // JSDoc types are no children of their parameters.
  const documented = parameters.map((parameter) => (parameter.type ? undefined : annotationOf(parameter)));
  return [...parameters, ...documented, ...(written.typeParameters ?? []), returnNodeOf(written)];
}

/** What an owner says about its method: the types that it is given, and what an inferred type may be made from. */
function ownerNodes({ owner }: Candidate, isSelfContained: boolean): (ts.Node | undefined)[] {
  if (!owner) return [];
  const { node, factory, declaration } = owner;
  if (ts.isClassLike(node)) return [...(node.heritageClauses ?? []), ...(node.typeParameters ?? [])];
  const types = [
    ...typesWrittenFor(node),
    annotationOf(declaration),
    factory && returnNodeOf(factory),
    ...(factory?.typeParameters ?? []),
  ];
  return isSelfContained
    ? types
    : [...types, node, ...(factory ? [...factory.parameters, ...bodyStatements(factory)] : [])];
}

function nodesOf(candidate: Candidate): (ts.Node | undefined)[] {
  const { declaration, implementation } = candidate;
  const written = plainFunction(candidate);
  const ofOwner = ownerNodes(candidate, implementation !== undefined && returnNodeOf(implementation) !== undefined);
  if (written) {
    const initializers =
      implementation === written ? [] : (implementation?.parameters ?? []).map((one) => one.initializer);
    return [...ofOwner, ...signatureNodes(written, candidate), ...initializers];
  }
  const annotation = annotationOf(declaration);
  if (!implementation || !(annotation || candidate.owner?.isTyped))
    return [...ofOwner, annotation, initializerOf(declaration)];
  const checks = ts.isExpression(implementation) ? typesWrittenFor(implementation) : [];
  return [...ofOwner, annotation, ...checks, ...signatureNodes(implementation, candidate)];
}

/**
 * The nodes and the local names that reading this file's tools will ask the checker about, from syntax alone.
 * Of a body, and of the types of injected parameters, only what an inferred result needs is among them.
 */
export function rootsOf(file: ts.SourceFile, all: boolean): Roots {
  const candidates = candidatesOf(file, all);
  const exposed = candidates.flatMap(({ comment }) => comment.tags.filter(({ name }) => name === "expose"));
  return {
    nodes: [
      ...guardedOverrides(file).flatMap(({ parent }) => (parent as ts.ClassDeclaration).heritageClauses ?? []),
      ...candidates.flatMap(nodesOf).filter((node) => node !== undefined),
      ...(all ? reexportsIn(file) : []),
    ],
    inferred: candidates.flatMap(({ implementation }) =>
      implementation && !returnNodeOf(implementation) ? implementation : [],
    ),
    names: exposed.flatMap(exposedNames).map((name) => name.replace(/\..*/, "")),
  };
}
