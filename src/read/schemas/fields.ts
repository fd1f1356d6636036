// The properties as a schema's source writes them. A transform or a written type hides them, and their tags, from the checker.
import { ts } from "ts-morph";

type SchemaField = ts.PropertyAssignment | ts.ShorthandPropertyAssignment;

const keyOf = ({ name }: ts.ObjectLiteralElement) =>
  name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? name.text : undefined;

/** Such a function is given a value, as a transform is, so the objects in it are no shapes. */
const isCallback = (node: ts.Node) =>
  ts.isFunctionLike(node) && node.parameters.length > 0 && ts.isCallExpression(node.parent);

/** The properties of the objects in these declarations, by name. */
export function fieldsIn(declarations: ts.Node[]): Map<string | undefined, SchemaField[]> {
  const fields = new Map<string | undefined, SchemaField[]>();
  function visit(node: ts.Node): void {
    if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node))
      fields.set(keyOf(node), [...(fields.get(keyOf(node)) ?? []), node]);
    if (!isCallback(node) && !ts.isSourceFile(node)) ts.forEachChild(node, visit);
  }
  declarations.forEach(visit);
  return fields;
}

/** Of the fields that share a name, the one whose object is most like an object with these keys. */
export function likeliestField(namesakes: SchemaField[], keys: string[]): SchemaField[] {
  const likeness = ({ parent }: SchemaField) =>
    parent.properties.reduce((sum, one) => sum + (keys.includes(keyOf(one) as string) ? 1 : -0.5), 0);
  return [...namesakes].sort((one, other) => likeness(other) - likeness(one)).slice(0, 1);
}
