import { useEffect, useRef, useState } from "preact/hooks";
import type { Json } from "../../../templates/runtime/schema/json-schema.js";
import type { Question } from "../protocol.js";
import { answer, type Call } from "./calls.js";
import { CodeBox, Lines } from "./code.js";
import { SchemaForm } from "./form.js";

/** An approval or a form that a call waits for. */
export function QuestionCard({ call, question }: { call: Call; question: Question }) {
  const [fields, setFields] = useState<Record<string, Json>>({});
  const card = useRef<HTMLFormElement>(null);
  const isApproval = question.type === "approval";
  // Not the button, since the key that started the call may still be down.
  useEffect(() => card.current?.focus(), []);
  const submit = (event: Event) => {
    event.preventDefault();
    answer(call, question, isApproval ? true : fields);
  };
  return (
    <form ref={card} class="question" tabIndex={-1} aria-label={isApproval ? "Approval" : "Question"} onSubmit={submit}>
      <h3>{isApproval ? "This call needs your approval" : question.message}</h3>
      {isApproval ? (
        <CodeBox label="Arguments to approve">
          <Lines lines={question.args} />
        </CodeBox>
      ) : (
        <SchemaForm schema={question.schema} value={fields} issues={[]} onChange={setFields} />
      )}
      <div class="actions">
        <button type="submit" class="primary">
          {isApproval ? "Approve" : "Answer"}
        </button>
        <button type="button" onClick={() => answer(call, question, null)}>
          {isApproval ? "Deny" : "Decline"}
        </button>
      </div>
    </form>
  );
}
