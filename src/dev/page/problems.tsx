import { useState } from "preact/hooks";
import type { PageProblem } from "../protocol.js";
import { amount } from "./format.js";

const PAGE_SIZE = 50;
const ORDER = ["error", "warning", "info"];
const FINDING_WORDS = { error: "error", warning: "warning", info: "note" };
export const CHANGE_WORDS = { error: "breaking", warning: "to review", info: "compatible" };

const withCode = (text: string) =>
  text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));

interface ProblemsProps {
  problems: PageProblem[];
  words?: typeof FINDING_WORDS;
  /** What to say when there are none. */
  otherwise?: string;
  /** Each names its entry, as a link. */
  hasLinks?: boolean;
}

/** Findings or changes, the worst first. */
export function Problems({ problems, words = FINDING_WORDS, otherwise, hasLinks }: ProblemsProps) {
  const [most, setMost] = useState(PAGE_SIZE);
  if (problems.length === 0) return <p class="empty">{otherwise}</p>;
  const sorted = problems.toSorted((left, right) => ORDER.indexOf(left.severity) - ORDER.indexOf(right.severity));
  return (
    <ul class="card problems">
      {sorted
        .slice(0, most)
        .map(({ severity, code, message, next, detail, entry, tool, file, line, source }, index) => (
          <li key={index} class="row">
            <div class="side-head">
              <span class={`status ${severity}`}>{words[severity]}</span>
              {hasLinks && entry && <a href={`#${entry}`}>{tool}</a>}
              <span class="muted">{code}</span>
              {file && <code class="muted end">{line ? `${file}:${line}` : file}</code>}
            </div>
            <p>{withCode(message)}</p>
            {source && words === FINDING_WORDS && <pre class="code">{source.trim()}</pre>}
            {detail && <pre class="code">{detail}</pre>}
            {next && <p class="muted">{withCode(next)}</p>}
          </li>
        ))}
      {problems.length > most && (
        <li class="row">
          <button type="button" onClick={() => setMost(most * 4)}>
            Show more of the {amount(problems.length)}
          </button>
        </li>
      )}
    </ul>
  );
}
