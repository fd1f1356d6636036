// The controls for a single value. Each gives `undefined` once it is emptied.
import type { TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import { parsedOrNothing } from "../../../templates/runtime/results/data.js";
import type { Json } from "../../../templates/runtime/schema/json-schema.js";
import { sameJson } from "../../model/json.js";

export interface InputProps {
  value: Json | undefined;
  onChange(value: Json | undefined): void;
  placeholder?: string | undefined;
  /** For the element itself. */
  attributes: { id?: string; "aria-label"?: string; "aria-invalid"?: boolean; "aria-describedby"?: string };
}

/** As in a one-line input, Enter submits. With Shift it starts a new line. */
function submitOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function TextInput({ value = "", onChange, placeholder, attributes }: InputProps) {
  return (
    <textarea
      {...attributes}
      rows={1}
      spellcheck={false}
      value={`${value}`}
      placeholder={placeholder}
      onKeyDown={submitOnEnter}
      onInput={({ currentTarget }) => onChange(currentTarget.value || undefined)}
    />
  );
}

/** Text that is not JSON is a string. What was typed stays as it is while it means the value, so `1.0` can become `1.05`. */
export function JsonInput({ value, onChange, ...rest }: InputProps) {
  const [typed, setTyped] = useState("");
  const meaningOf = (text: string) => {
    const json = parsedOrNothing(text);
    return text === "" ? undefined : json === undefined ? text : json;
  };
  // In a list, a value that was emptied cannot be absent, and comes back as an empty string.
  const isTyped = sameJson(meaningOf(typed), value) || (typed === "" && value === "");
  const change = (text: Json = "") => {
    setTyped(`${text}`);
    onChange(meaningOf(`${text}`));
  };
  return <TextInput {...rest} value={isTyped ? typed : JSON.stringify(value)} onChange={change} />;
}

export function ChoiceInput({ choices, value, onChange, placeholder, attributes }: InputProps & { choices: Json[] }) {
  // A value that the schema does not allow must still be seen.
  const shown = value === undefined || choices.includes(value) ? choices : [...choices, value];
  return (
    <select
      {...attributes}
      class={value === undefined ? "unset" : undefined}
      value={value === undefined ? -1 : shown.indexOf(value)}
      onChange={({ currentTarget }) => onChange(shown[Number(currentTarget.value)])}
    >
      <option value={-1}>{placeholder ?? "not set"}</option>
      {shown.map((choice, index) => (
        <option key={index} value={index}>
          {typeof choice === "string" && choice ? choice : JSON.stringify(choice)}
        </option>
      ))}
    </select>
  );
}
