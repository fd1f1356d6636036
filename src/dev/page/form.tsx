// A form for a schema. It keeps no value of its own, so it and the JSON beside it always agree.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import type { Json, JsonSchema } from "../../../templates/runtime/schema/json-schema.js";
import type { Issue, Path } from "../../../templates/runtime/types/call.js";
import { hasOwn } from "../../../templates/runtime/values.js";
import { showPath } from "../../../templates/runtime/words.js";
import { sameJson } from "../../model/json.js";
import { ChoiceInput, type InputProps, JsonInput, TextInput } from "./inputs.js";
import {
  blankOf,
  constantsOf,
  constraintsOf,
  dereferenced,
  fitOf,
  fitsType,
  labelOf,
  memberLabel,
  type SchemaDefs,
} from "./schema.js";

type Fields = Record<string, Json>;

interface InputAt {
  schema: JsonSchema;
  path: Path;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
  /** The property that tells a union's members apart. Choosing the member has set it. */
  tag?: string | undefined;
}

type ControlProps = InputAt & Pick<InputProps, "attributes"> & { isRequired: boolean };

/** A longer list is edited as JSON. */
const MAX_ITEMS = 200;
const SAMPLES: Record<string, string> = { date: "2027-03-01", "date-time": "2027-03-01T09:30:00Z", uri: "https://" };

const Whole = createContext<{ defs: SchemaDefs; issues: Issue[] }>({ defs: undefined, issues: [] });

export function SchemaForm(props: {
  schema: JsonSchema;
  value: Fields;
  issues: Issue[];
  onChange(value: Fields): void;
}) {
  const { schema, value, issues, onChange } = props;
  return (
    <Whole.Provider value={{ defs: schema.$defs, issues }}>
      <Properties schema={schema} path={[]} value={value} onChange={(next) => onChange(next as Fields)} />
    </Whole.Provider>
  );
}

interface FieldProps extends InputAt {
  /** A record's key is an input in place of a label. */
  name: ComponentChildren;
  isRequired: boolean;
  onRemove?: (() => void) | undefined;
}

function Field({ name, schema: written, onRemove, ...part }: FieldProps) {
  const { defs, issues } = useContext(Whole);
  const id = useId();
  const { path, value, isRequired, onChange } = part;
  const schema = dereferenced(written, defs);
  const problems = issues.filter((issue) => sameJson(issue.path, path));
  const isProperty = typeof path.at(-1) === "string" && !onRemove;
  const isContainer = typeof value === "object" && value !== null;
  const remove = onRemove ?? (isProperty && !isRequired && isContainer ? () => onChange(undefined) : undefined);
  const attributes = {
    id,
    "aria-label": showPath(path),
    "aria-invalid": problems.length > 0,
    "aria-describedby": `${id}h`,
  };
  return (
    <div class="field">
      <div class="field-head">
        {typeof name === "string" ? <label for={id}>{name}</label> : name}
        <span class="type">{[labelOf(written, defs), ...constraintsOf(schema)].join(", ")}</span>
        {isRequired && isProperty && <span class="required">required</span>}
        {remove && (
          <button type="button" class="quiet remove" aria-label={`Remove ${showPath(path)}`} onClick={remove}>
            ×
          </button>
        )}
      </div>
      <div id={`${id}h`}>
        {schema.description && <p class="hint">{schema.description}</p>}
        {problems.map(({ message }) => (
          <p key={message} class="issue">
            {message}
          </p>
        ))}
      </div>
      <Control {...part} schema={schema} attributes={attributes} />
    </div>
  );
}

function Control(props: ControlProps) {
  const { defs } = useContext(Whole);
  const { schema, path, value, onChange, attributes } = props;
  const { type } = schema;
  const placeholder =
    schema.default === undefined ? SAMPLES[`${schema.format}`] : `${JSON.stringify(schema.default)} by default`;
  const input = { value, onChange, placeholder, attributes };
  if (schema.anyOf) return <Union {...props} />;
  const choices = schema.enum ?? (type === "boolean" ? [true, false] : type === "null" ? [null] : undefined);
  if (choices) return <ChoiceInput {...input} choices={choices} />;
  const isEditable = value === undefined || (fitsType(schema, value) && !(Array.isArray(value) && value[MAX_ITEMS]));
  if (isEditable && type === "string") return <TextInput {...input} />;
  if (!isEditable || (type !== "array" && type !== "object")) return <JsonInput {...input} />;
  if (type === "array" && (value || !schema.prefixItems)) return <Items {...props} />;
  if (value) {
    return (
      <div class="nested">
        <Properties {...props} />
      </div>
    );
  }
  return <Add what={showPath(path)} label="Set" onClick={() => onChange(blankOf(schema, defs))} />;
}

function Add({ what, label, onClick }: { what: string; label: string; onClick(): void }) {
  return (
    <button type="button" class="add" aria-label={`${label} ${what}`} onClick={onClick}>
      + {label}
    </button>
  );
}

function Properties({ schema, path, value, onChange, tag }: InputAt) {
  const { defs } = useContext(Whole);
  const { properties = {}, required = [], additionalProperties: rest } = schema;
  const fields = value as Fields;
  const declared = Object.keys(properties);
  const others = Object.keys(fields).filter((key) => !hasOwn(properties, key));

  /** Declared keys keep the schema's order, and the others their own. */
  function put(key: string, item: Json | undefined): void {
    const next: Record<string, Json | undefined> = { ...fields, [key]: item };
    const keys = [...new Set([...declared, ...Object.keys(next)])].filter((one) => hasOwn(next, one));
    onChange(Object.fromEntries(keys.flatMap((one) => (next[one] === undefined ? [] : [[one, next[one]]]))));
  }
  function rename(key: string, input: HTMLInputElement): void {
    if (hasOwn(fields, input.value)) input.value = key;
    else
      onChange(
        Object.fromEntries(Object.entries(fields).map(([one, item]) => [one === key ? input.value : one, item])),
      );
  }
  function addEntry(): void {
    const names = dereferenced(schema.propertyNames ?? {}, defs).enum?.map(String) ?? [];
    const spare = Array.from({ length: others.length + declared.length + 1 }, (_, at) => `key${at + 1}`);
    put(`${[...names, ...spare].find((key) => !hasOwn(fields, key))}`, blankOf(rest || {}, defs));
  }
  const partAt = (key: string) => ({ path: [...path, key], value: hasOwn(fields, key) ? fields[key] : undefined });

  return (
    <>
      {Object.entries(properties)
        .filter(([key]) => key !== tag)
        .map(([key, child]) => (
          <Field
            key={key}
            {...partAt(key)}
            name={key}
            schema={child}
            isRequired={required.includes(key)}
            onChange={(item) => put(key, item)}
          />
        ))}
      {others.map((key, index) => (
        <Field
          key={index}
          {...partAt(key)}
          name={
            rest ? (
              <input class="key" aria-label="Key" value={key} onChange={(event) => rename(key, event.currentTarget)} />
            ) : (
              key
            )
          }
          schema={rest || { description: "The schema has no such field." }}
          isRequired={true}
          onChange={(item = "") => put(key, item)}
          onRemove={() => put(key, undefined)}
        />
      ))}
      {rest && <Add what={`to ${showPath(path)}`} label="Add" onClick={addEntry} />}
      {!rest && declared.length + others.length === 0 && <p class="hint">There is nothing to fill in.</p>}
    </>
  );
}

function Items({ schema, path, value = [], onChange }: InputAt) {
  const { defs } = useContext(Whole);
  const { prefixItems = [], items: rest, maxItems = Infinity } = schema;
  const items = value as Json[];
  const next = prefixItems[items.length] ?? rest;
  return (
    <div class={items.length > 0 ? "nested" : undefined}>
      {items.map((item, index) => (
        <Field
          key={index}
          name={`[${index}]`}
          schema={prefixItems[index] ?? (rest || {})}
          path={[...path, index]}
          value={item}
          isRequired={true}
          onChange={(changed = "") => onChange(items.with(index, changed))}
          onRemove={index >= prefixItems.length ? () => onChange(items.toSpliced(index, 1)) : undefined}
        />
      ))}
      {next && items.length < maxItems && (
        <Add what={`to ${showPath(path)}`} label="Add" onClick={() => onChange([...items, blankOf(next, defs)])} />
      )}
    </div>
  );
}

function Union(props: ControlProps) {
  const { defs } = useContext(Whole);
  const { schema, path, value, onChange, attributes } = props;
  const members = (schema.anyOf ?? []).map((member) => dereferenced(member, defs));
  const [chosen, choose] = useState(-1);
  const literals = members.map(({ type, enum: values }) => values ?? (type === "null" ? [null] : undefined));
  if (literals.every((values) => values !== undefined)) return <ChoiceInput {...props} choices={literals.flat()} />;

  const [only, ...others] = members.filter(({ type }) => type !== "null");
  if (only && others.length === 0) {
    return (
      <div class="nullable">
        <div>
          <Control
            {...props}
            schema={{ ...only, ...(schema.default !== undefined && { default: schema.default }) }}
            value={value ?? undefined}
          />
        </div>
        <label>
          <input
            type="checkbox"
            aria-label={`${showPath(path)} is null`}
            checked={value === null}
            onChange={() => onChange(value === null ? undefined : null)}
          />
          null
        </label>
      </div>
    );
  }

  // A half-typed number is a string for a moment, which must not change the member that was chosen.
  const fits = members.map((member) => (value === undefined ? -1 : fitOf(member, value, defs)));
  const best = Math.max(0, ...fits);
  const isTyping = value === undefined || (/^(-|-?\d+\.)?$/.test(`${value}`) && typeof value === "string");
  const index = chosen >= 0 && (isTyping || fits[chosen] === best) ? chosen : fits.indexOf(best);
  const member = members[index];
  const pick = (at: number) => {
    choose(at);
    onChange(members[at] && blankOf(members[at], defs));
  };
  const inner = { "aria-label": showPath(path) };
  const [tag] = (member && constantsOf(member, defs)[0]) ?? [];
  return (
    <div class="union">
      <select
        {...attributes}
        aria-label={`Kind of ${showPath(path)}`}
        class={member ? undefined : "unset"}
        value={index}
        onChange={({ currentTarget }) => pick(Number(currentTarget.value))}
      >
        <option value={-1}>not set</option>
        {members.map((one, at) => (
          <option key={at} value={at}>
            {memberLabel(one, defs)}
          </option>
        ))}
      </select>
      {(member ? member.type !== "null" : value !== undefined) && (
        <Control {...props} schema={member ?? {}} tag={tag} attributes={inner} />
      )}
    </div>
  );
}
