import { memo } from "preact/compat";
import { useEffect, useRef, useState } from "preact/hooks";
import { estimateTokenCount } from "tokenx";
import { CUT_LINE } from "../../../templates/runtime/results/budget.js";
import { parsedOrNothing } from "../../../templates/runtime/results/data.js";
import { count, showPath } from "../../../templates/runtime/words.js";
import type { CallOutcome, Mark } from "../protocol.js";
import type { Call } from "./calls.js";
import { CodeBox, JsonText, Lines } from "./code.js";
import { amount, duration } from "./format.js";
import { QuestionCard } from "./question.js";

/** In an `img`, not even an SVG can run a script or load anything. */
const IMAGE = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)$/;

const MEANINGS: Record<Mark, string> = {
  pruned: "It is not in the result's type, or a tag leaves it out.",
  withheld: "Its name marks a credential.",
  cut: "It did not fit the result's budget.",
};

export function Status({ call: { status, outcome, questions } }: { call: Call }) {
  const words = questions.length > 0 ? "waiting for you" : (outcome?.errorKind ?? status);
  return <span class={`status ${status}`}>{words}</span>;
}

/** All that happened in one call. */
export const Result = memo(({ call }: { call: Call }) => {
  const { id, status, outcome, reason, questions, progress, partials, errors, startedAt } = call;
  const section = useRef<HTMLElement>(null);
  // Only a call that has just been made is brought into view.
  const [isFresh] = useState(status === "running");
  useEffect(() => {
    if (isFresh) section.current?.scrollIntoView({ block: "nearest" });
  }, [status]);
  const partialCount = partials.at(-1)?.number;
  return (
    <section ref={section} class="card result" aria-label="Result">
      <header class="head">
        <h2>Result</h2>
        <span role="status">
          <Status call={call} />
        </span>
        {outcome && <span class="muted">{duration(outcome.ms)}</span>}
        <span class="muted end">{new Date(startedAt).toLocaleTimeString()}</span>
      </header>
      {questions.map((question) => (
        <QuestionCard key={`${id} ${question.question}`} call={call} question={question} />
      ))}
      {progress && status === "running" && (
        <p class="row progress">
          <progress max={progress.total} value={progress.total ? progress.progress : undefined} />
          {progress.message ?? progress.progress}
        </p>
      )}
      {reason && <p class="row">{reason}</p>}
      {outcome && <Sides outcome={outcome} />}
      {partialCount && (
        <details class="row" open={status === "running"}>
          <summary>{count(partialCount, "partial result")}</summary>
          <CodeBox label="Partial results">
            {partials.toReversed().map(({ number, data }) => (
              <div key={number} class="partial">
                <span class="muted">{number}</span>
                <JsonText text={JSON.stringify(data)} />
              </div>
            ))}
          </CodeBox>
        </details>
      )}
      {errors.map(({ isHidden, stack }, index) => (
        <div key={index} class="row thrown">
          <h3>{isHidden ? "Hidden from the model" : "What was thrown"}</h3>
          <CodeBox label="Error">
            <pre>{stack}</pre>
          </CodeBox>
        </div>
      ))}
    </section>
  );
});

function Sides({ outcome }: { outcome: CallOutcome }) {
  const { content, returned, repairs, files, links, cut } = outcome;
  const [isExact, setExact] = useState(false);
  const cutLine = cut.length > 0 ? (CUT_LINE.exec(content)?.[0] ?? "") : "";
  const body = content.slice(0, content.length - cutLine.length);
  const data = parsedOrNothing(body);
  // Laying out must change nothing but the spaces.
  const isJson = typeof data === "object" && JSON.stringify(data) === body;
  const marks = (Object.keys(MEANINGS) as Mark[]).filter((mark) => returned?.some((line) => line.mark === mark));
  return (
    <>
      {repairs.length > 0 && (
        <div class="row">
          <h3>Repaired</h3>
          <ul aria-label="Repairs">
            {repairs.map(({ path, message }, index) => (
              <li key={index}>
                <code>{showPath(path)}</code>: {message}
              </li>
            ))}
          </ul>
        </div>
      )}
      <div class="sides">
        <div>
          <div class="side-head">
            <h3>The model reads</h3>
            <span class="muted">about {amount(estimateTokenCount(content))} tokens</span>
            {isJson && (
              <label class="muted end">
                <input type="checkbox" checked={isExact} onChange={() => setExact(!isExact)} />
                exact text
              </label>
            )}
          </div>
          <CodeBox label="The model reads">
            {isJson && !isExact ? <JsonText text={JSON.stringify(data, null, 2)} /> : <pre>{body}</pre>}
            {cutLine && <pre class="cut-line">{cutLine.slice(1)}</pre>}
          </CodeBox>
          {files.map(({ type, size, base64 }, index) => (
            <figure key={index}>
              {base64 && IMAGE.test(type) && (
                <img src={`data:${type};base64,${base64}`} alt={`Attachment ${index + 1}`} />
              )}
              <figcaption class="muted">
                Attachment {index + 1}: {type || "binary data"}, {amount(size)} bytes
                {!base64 && size > 0 && ", too large to show"}
              </figcaption>
            </figure>
          ))}
          {links.map(({ uri, name }, index) => (
            <p key={index} class="muted">
              Link to {name}: <code>{uri}</code>
            </p>
          ))}
        </div>
        <div>
          <div class="side-head">
            <h3>The function returned</h3>
            <span class="legend end">
              {marks.map((mark) => (
                <span key={mark} class={mark} title={MEANINGS[mark]}>
                  {mark}
                </span>
              ))}
            </span>
          </div>
          {returned ? (
            <CodeBox label="The function returned">
              <Lines lines={returned} />
            </CodeBox>
          ) : (
            <p class="muted">{NOTHING_RETURNED[`${outcome.errorKind}`] ?? "Nothing: it did not run."}</p>
          )}
        </div>
      </div>
    </>
  );
}

const NOTHING_RETURNED: Record<string, string> = {
  failed: "Nothing: the call failed.",
  tool_error: "Nothing: it threw.",
  timeout: "Nothing in time.",
  aborted: "Nothing in time.",
};
