import { ts } from "ts-morph";
import { commentsBefore, docCommentsAmong, scanAll } from "../comments/locate.js";
import { type Callable, type Candidate, candidatesOf, initializerOf } from "./candidates.js";
import { exposedNames } from "./exposes.js";
import { injectedName } from "./notes.js";
import { reexportsIn } from "./reexports.js";
import { plainFunction, returnNodeOf, typeNodeOf } from "./signature.js";

function signatureNodes(written: Callable, candidate: Candidate): (ts.Node | undefined)[] {
  const { text } = written.getSourceFile();
  const names = candidate.comment.tags.filter(({ name }) => name === "injected").map(injectedName);
  const isInjected = (parameter: ts.ParameterDeclaration) =>
    (ts.isIdentifier(parameter.name) && names.includes(parameter.name.text)) ||
    scanAll(text, docCommentsAmong(commentsBefore(parameter, text), text)).tags.some(({ name }) => name === "injected");
  const parameters = written.parameters.filter((parameter) => !isInjected(parameter));
  // JSDoc types are no children of their parameters.
  const documented = parameters.map((parameter) => (parameter.type ? undefined : typeNodeOf(parameter)));
  return [...parameters, ...documented, ...(written.typeParameters ?? []), returnNodeOf(written)];
}

function nodesOf(candidate: Candidate): (ts.Node | undefined)[] {
  const { declaration, implementation, owner } = candidate;
  const written = plainFunction(candidate);
  const ofClass = [...(owner?.node.heritageClauses ?? []), ...(owner?.node.typeParameters ?? [])];
  if (written) {
    const initializers =
      implementation === written ? [] : (implementation?.parameters ?? []).map((one) => one.initializer);
    return [...ofClass, ...signatureNodes(written, candidate), ...initializers];
  }
  const annotation = ts.isExportAssignment(declaration) ? undefined : typeNodeOf(declaration);
  const inner = annotation && implementation ? signatureNodes(implementation, candidate) : [initializerOf(declaration)];
  return [...ofClass, annotation, ...inner];
}

/**
 * The nodes and the local names that reading this file's tools will ask the checker about, from syntax alone.
 * Bodies and the types of injected parameters are not among them, so what only they import is never loaded.
 */
export function rootsOf(file: ts.SourceFile, all: boolean): { nodes: ts.Node[]; names: string[] } {
  const candidates = candidatesOf(file, all);
  const exposed = candidates.flatMap(({ comment }) => comment.tags.filter(({ name }) => name === "expose"));
  return {
    nodes: [...candidates.flatMap(nodesOf).filter((node) => node !== undefined), ...(all ? reexportsIn(file) : [])],
    names: exposed.flatMap(exposedNames).map((name) => name.replace(/\..*/, "")),
  };
}
