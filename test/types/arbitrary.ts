// Random types, each with a way to build values of it that does not go through toolcast.
import fc from "fast-check";

/** Stands for a declaration, which `declared` lifts out. */
const named = (kind, text) => `@${kind}«${text}»`;

const anyString = fc.constantFrom("", "a", "b", "id-1", "1px", "x y", "é");
const anyNumber = fc.constantFrom(0, 1, 2, -1.5, 1e21);
const exactly = (value) => ({ text: JSON.stringify(value), values: fc.constant(value) });

const leaf = fc.constantFrom(
  { text: "string", values: anyString },
  { text: "number", values: anyNumber },
  { text: "boolean", values: fc.boolean() },
  { text: "`id-${string}`", values: anyString.map((rest) => `id-${rest}`) },
  { text: "`${number}px`", values: anyNumber.map((size) => `${size}px`) },
  { text: "`${string}-${number}`", values: anyNumber.map((size) => `a-${size}`) },
  ...Array(2).fill({ text: "Code", values: anyString.map((rest) => `id-${rest}`) }),
  { text: "Lowercase<string>", values: anyString },
  { text: "(typeof SIZES)[number]", values: fc.constantFrom("s", "m") },
  ...["a", "b", 1, -1.5, true, null].map(exactly),
);

const KEYS = ["a", "b", "c", "kind"];

function objectOf(fields) {
  const body = fields.map(({ key, optional, type }) => `${key}${optional ? "?" : ""}: ${type.text}`).join("; ");
  const model = Object.fromEntries(fields.map(({ key, type }) => [key, type.values]));
  const requiredKeys = fields.filter(({ optional }) => !optional).map(({ key }) => key);
  return { text: `{ ${body} }`, values: fc.record(model, { requiredKeys, noNullPrototype: true }) };
}

const written = (text, { values }) => ({ text, values });
const few = (values) => fc.array(values, { maxLength: 2 });
const keyed = (keys, values) => fc.dictionary(fc.constantFrom(...keys), values, { maxKeys: 2, noNullPrototype: true });

function objectForms(fields) {
  const whole = objectOf(fields);
  const [[first], rest] = [fields, fields.slice(1)];
  const all = (optional) => objectOf(fields.map((field) => ({ ...field, optional })));
  const face = named("interface", whole.text);
  const forms = [
    whole,
    written(face, whole),
    written(`Readonly<${face}>`, whole),
    written(`Partial<${face}>`, all(true)),
    written(`Required<${whole.text}>`, all(false)),
    written(`Pick<${face}, "${first.key}">`, objectOf([first])),
    written(`Required<${face}>["${first.key}"]`, first.type),
    written(`keyof ${face}`, { values: fc.constantFrom(...fields.map(({ key }) => key)) }),
    written(`Renamed<${face}>`, objectOf(fields.map((field) => ({ ...field, key: `${field.key}Of` })))),
  ];
  if (rest.length === 0) return forms;
  const [head, tail] = [objectOf([first]).text, objectOf(rest).text];
  return [
    ...forms,
    written(`Omit<${face}, "${first.key}">`, objectOf(rest)),
    written(`(${head} & ${named("type", tail)})`, whole),
    written(named("interface", `extends ${named("interface", head)} ${tail}`), whole),
  ];
}

function wrappedForms([one, two]) {
  const { text, values } = one;
  const tree = fc.record(
    { value: values, kids: few(values.map((value) => ({ value, kids: [] }))) },
    { noNullPrototype: true },
  );
  return [
    written(named("type", text), one),
    written(`(${text} | ${two.text})`, { values: fc.oneof(values, two.values) }),
    written(`(${two.text} | null | ${named("type", text)})`, {
      values: fc.oneof(values, two.values, fc.constant(null)),
    }),
    written(`Array<${text}>`, { values: few(values) }),
    written(`(readonly (${text})[])`, { values: few(values) }),
    written(`[${text}, ${two.text}]`, { values: fc.tuple(values, two.values) }),
    written(`[${text}, (${two.text})?]`, { values: fc.oneof(fc.tuple(values), fc.tuple(values, two.values)) }),
    written(`[${text}, ...(${two.text})[]]`, {
      values: fc.tuple(values, few(two.values)).map(([head, tail]) => [head, ...tail]),
    }),
    written(`Record<string, ${text}>`, { values: keyed(KEYS, values) }),
    written(`Record<number, ${text}>`, { values: keyed(["0", "-1", "2.5"], values) }),
    written(`Record<"a" | "b", ${text}>`, { values: fc.record({ a: values, b: values }, { noNullPrototype: true }) }),
    written(`Tree<${text}>`, { values: tree }),
    written(`Item<(${text})[]>`, one),
    written(`Exclude<${text} | undefined, undefined>`, one),
  ];
}

const anyOf = (forms) => fc.constantFrom(...forms);

export function types(depth) {
  if (depth === 0) return leaf;
  const inner = types(depth - 1);
  const field = fc.record({ key: fc.constantFrom(...KEYS), optional: fc.boolean(), type: inner });
  const fields = fc.uniqueArray(field, { minLength: 1, maxLength: 3, selector: ({ key }) => key });
  return fc.oneof(
    { weight: 1, arbitrary: leaf },
    { weight: 3, arbitrary: fields.map(objectForms).chain(anyOf) },
    { weight: 4, arbitrary: fc.tuple(inner, inner).map(wrappedForms).chain(anyOf) },
  );
}

/** The same strings in two ways: by a tag for toolcast to follow, and by a type for the compiler to check. */
export const CODE = { tagged: "/** @pattern ^id- */ type Code = string;", typed: "type Code = `id-${string}`;" };

export const PRELUDE = `
const SIZES = ["s", "m"] as const;
interface Tree<T> { value: T; kids: Tree<T>[] }
type Item<T> = T extends (infer U)[] ? U : never;
type Renamed<T> = { [K in keyof T as \`\${K & string}Of\`]: T[K] };
`;

/** Source that declares this type under `name`, with the names inside it. */
export function declared(text, name) {
  const declarations = [];
  let rest = text;
  while (rest.includes("«")) {
    rest = rest.replace(/@(\w+)«([^«»]*)»/, (_, kind, body) => {
      const inner = `${name}_${declarations.length}`;
      declarations.push(`${kind} ${inner} ${kind === "type" ? "=" : ""} ${body};`);
      return inner;
    });
  }
  return `${declarations.join(" ")} type ${name} = ${rest};`;
}

const OTHERS = ["a", "A", "id-", "a-b-1", "px", 1, 3, true, false, null, [], {}];

/** Values one small step from this one. */
export function neighbours(value) {
  if (Array.isArray(value)) {
    const changed = value.flatMap((item, index) => neighbours(item).map((other) => value.with(index, other)));
    return [value.slice(1), value.slice(0, -1), [...value, "a"], [...value, ...value], {}, ...changed];
  }
  if (typeof value !== "object" || value === null) return OTHERS;
  const changed = Object.entries(value).flatMap(([key, item]) => {
    const { [key]: _, ...without } = value;
    return [without, ...neighbours(item).map((other) => ({ ...value, [key]: other }))];
  });
  return [{ ...value, extra: 1 }, null, ...changed];
}
