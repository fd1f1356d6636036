import { memo } from "preact/compat";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Entry, Kind, ProjectReview } from "../protocol.js";
import { amount } from "./format.js";

const HEADINGS: Record<Kind, string> = { tool: "Tools", resource: "Resources", prompt: "Prompts" };

/** The entries that hold every word. Within a kind, those with all of them in their name come first. */
function search(entries: Entry[], query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const found = entries.filter(({ name, description, groups }) => holdsAll(`${name} ${description} ${groups}`));
  const rank = ({ name }: Entry) => (name.toLowerCase() === words[0] ? 0 : holdsAll(name) ? 1 : 2);
  return Object.keys(HEADINGS).flatMap((kind) =>
    found.filter((entry) => entry.kind === kind).sort((left, right) => rank(left) - rank(right)),
  );
}

const Row = memo(({ entry, isSelected, flag }: { entry: Entry; isSelected: boolean; flag: string | undefined }) => (
  <a id={`row/${entry.id}`} href={`#${entry.id}`} role="option" aria-selected={isSelected} tabIndex={-1}>
    <span class="name">{entry.name}</span>
    {flag && (
      <span class={`flag ${flag}`} title={flag === "changed" ? "Changed since the last commit" : "Has lint findings"} />
    )}
    <span class="tokens">{amount(entry.tokens)}</span>
  </a>
));

interface ListProps {
  entries: Entry[];
  review: ProjectReview | undefined;
  selected: string | undefined;
  /** The user has settled on an entry, and is done with the list. */
  onChoose(): void;
}

/** The search box keeps the focus, and its arrow keys move through the list, so that 1,000 rows are one stop for Tab. */
export function EntryList({ entries, review, selected, onChoose }: ListProps) {
  const [query, setQuery] = useState("");
  const found = useMemo(() => search(entries, query), [entries, query]);
  const flags = useMemo(() => {
    const warnings = review?.lint.filter(({ severity }) => severity !== "info") ?? [];
    const changes = review?.changes ?? [];
    return new Map([
      ...warnings.map(({ entry }) => [entry, "linted"] as const),
      ...changes.map(({ entry }) => [entry, "changed"] as const),
    ]);
  }, [review]);
  useEffect(() => void document.getElementById(`row/${selected}`)?.scrollIntoView({ block: "nearest" }), [selected]);

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey } = event;
    // A quick second key comes before the page has drawn the first one's choice, so the address is asked first.
    const addressed = found.findIndex(({ id }) => id === location.hash.slice(1));
    const at = addressed >= 0 ? addressed : found.findIndex(({ id }) => id === selected);
    const moves: Record<string, number> = { ArrowDown: at + 1, ArrowUp: at - 1, Enter: at };
    const next = found[Math.max(0, moves[key] ?? 0)];
    if (!(key in moves) || ctrlKey || metaKey) return;
    event.preventDefault();
    if (next) location.replace(`#${next.id}`);
    if (next && key === "Enter") onChoose();
  }

  return (
    <>
      <div class="search">
        <input
          id="search"
          role="combobox"
          aria-label="Search"
          aria-expanded="true"
          aria-controls="entries"
          aria-activedescendant={selected && `row/${selected}`}
          placeholder="Search"
          autocomplete="off"
          spellcheck={false}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        {!query && <kbd>/</kbd>}
      </div>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: The search box has the list's keys. */}
      <div id="entries" role="listbox" aria-label="Tools, resources and prompts" tabIndex={-1} onClick={onChoose}>
        {Object.entries(HEADINGS).map(([kind, heading]) => {
          const rows = found.filter((entry) => entry.kind === kind);
          return (
            rows.length > 0 && (
              // biome-ignore lint/a11y/useSemanticElements: A list box holds groups, and no fieldsets.
              <div key={kind} role="group" aria-label={heading}>
                <div class="heading" aria-hidden="true">
                  {heading} · {amount(rows.length)}
                  <span class="tokens">tokens</span>
                </div>
                {rows.map((entry) => (
                  <Row key={entry.id} entry={entry} isSelected={entry.id === selected} flag={flags.get(entry.id)} />
                ))}
              </div>
            )
          );
        })}
        {query && found.length === 0 && <p class="empty">Nothing matches.</p>}
      </div>
    </>
  );
}
