import type { ComponentChildren } from "preact";
import type { PageProblem, ProjectReview } from "../protocol.js";
import { amount } from "./format.js";
import { CHANGE_WORDS, Problems } from "./problems.js";
import { type SharedValue, useStore } from "./store.js";

interface Tab {
  name: string;
  count?: number | undefined;
  content: ComponentChildren;
}

/** One stop for the Tab key, with the arrow keys moving between tabs. */
export function Tabs({ tabs, selection }: { tabs: Tab[]; selection: SharedValue<string> }) {
  const chosen = useStore(selection);
  const index = Math.max(
    0,
    tabs.findIndex(({ name }) => name === chosen),
  );
  function onKeyDown({ key, currentTarget }: KeyboardEvent): void {
    const step = key === "ArrowRight" ? 1 : key === "ArrowLeft" ? tabs.length - 1 : 0;
    const next = (currentTarget as HTMLElement).children[(index + step) % tabs.length] as HTMLElement;
    if (step === 0) return;
    next.focus();
    next.click();
  }
  return (
    <>
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {tabs.map(({ name, count }, at) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={at === index}
            aria-controls="panel"
            tabIndex={at === index ? 0 : -1}
            onClick={() => selection.set(name)}
          >
            {name}
            {!!count && <span class="count">{amount(count)}</span>}
          </button>
        ))}
      </div>
      <div id="panel" role="tabpanel" aria-label={tabs[index]?.name}>
        {tabs[index]?.content}
      </div>
    </>
  );
}

/** The tabs for the findings and the changes of one entry, or of the whole project. */
export function reviewTabs(review: ProjectReview | undefined, entry?: string): Tab[] {
  const own = (problems: PageProblem[] = []) => problems.filter((problem) => !entry || problem.entry === entry);
  const [lint, changes] = [own(review?.lint), own(review?.changes)];
  const noChanges = review?.note ?? "Nothing that a model or a caller sees has changed since the last commit.";
  return [
    {
      name: "Lint",
      count: lint.length,
      content: review && <Problems problems={lint} hasLinks={!entry} otherwise="Lint finds nothing." />,
    },
    {
      name: "Changes",
      count: changes.length,
      content: review && <Problems problems={changes} hasLinks={!entry} words={CHANGE_WORDS} otherwise={noChanges} />,
    },
  ];
}
