import { render } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../../../templates/runtime/words.js";
import type { ProjectReview, Snapshot } from "../protocol.js";
import { post, urlOf, useJson } from "./api.js";
import { connect, outage, snapshots } from "./connection.js";
import { EntryView } from "./entry.js";
import { amount } from "./format.js";
import { Overview } from "./overview.js";
import { Problems } from "./problems.js";
import { EntryList } from "./sidebar.js";
import { createStore, useStore } from "./store.js";

const OVERVIEW = "overview";
const routes = createStore(location.hash.slice(1));
addEventListener("hashchange", () => routes.set(location.hash.slice(1)));
/** A commit changes no file that is watched, so the changes are asked for again when the user comes back. */
const visits = createStore(0);
addEventListener("focus", () => visits.set(visits.get() + 1));

function Page({ snapshot }: { snapshot: Snapshot }) {
  const { name, entries, errors, version } = snapshot;
  const route = useStore(routes);
  const lost = useStore(outage);
  const review = useJson<ProjectReview>(version > 0 ? urlOf("review") : undefined, `${version} ${useStore(visits)}`);
  const entry = entries.find(({ id }) => id === route);
  const total = review ? review.lint.length + review.changes.length : 0;
  /** Only a narrow window hides the list. */
  const [isListOpen, setListOpen] = useState(false);
  const main = useRef<HTMLElement>(null);

  // The first entry is named in the address, so that a tool that is added before it does not take its place.
  useEffect(() => {
    if (!route && entries[0]) location.replace(`#${entries[0].id}`);
  }, [route, entries]);
  useEffect(() => {
    document.title = `${entry?.name ?? name} · toolcast dev`;
  }, [entry, name]);
  useEffect(() => void main.current?.scrollTo(0, 0), [route]);
  // A plain effect runs only after the page is painted, and would miss a key that is pressed at once.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (event.key === "Escape") setListOpen(false);
      if (event.key !== "/" || (event.target as Element).matches("input, textarea, select")) return;
      event.preventDefault();
      setListOpen(true);
      requestAnimationFrame(() => (document.getElementById("search") as HTMLInputElement).select());
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  function leaveList(): void {
    setListOpen(false);
    requestAnimationFrame(() => main.current?.focus());
  }

  return (
    <div class={`page ${isListOpen ? "list-open" : ""}`}>
      <nav aria-label="Project">
        <header>
          <div class="project">
            <strong>{name}</strong>
            <span class={`status ${lost || errors.length > 0 ? "error" : "success"}`}>
              {lost ? "offline" : errors.length > 0 ? count(errors.length, "error") : "live"}
            </span>
          </div>
          <button
            type="button"
            class="quiet"
            title="Load the code again, in a new process"
            onClick={() => post("restart", {}).catch(() => {})}
          >
            Restart
          </button>
          <button type="button" class="toggle" aria-expanded={isListOpen} onClick={() => setListOpen(!isListOpen)}>
            Tools
          </button>
        </header>
        <EntryList entries={entries} review={review} selected={entry?.id} onChoose={leaveList} />
        <a href={`#${OVERVIEW}`} class="overview" aria-current={route === OVERVIEW} onClick={leaveList}>
          All findings and changes
          {total > 0 && <span class="count">{amount(total)}</span>}
        </a>
      </nav>
      <main ref={main} tabIndex={-1}>
        <div class="column">
          <div role="alert">
            {lost ? (
              <Problems problems={[{ severity: "error", message: lost }]} />
            ) : (
              errors.length > 0 && <Problems problems={errors} />
            )}
          </div>
          {entry && (
            <EntryView entry={entry} snapshot={snapshot} review={review} canRun={!lost && errors.length === 0} />
          )}
          {!entry && route && version > 0 && (
            <>
              {route !== OVERVIEW && <p class="empty">There is no {route.replace("/", " named ")} now.</p>}
              <Overview snapshot={snapshot} review={review} />
            </>
          )}
        </div>
      </main>
    </div>
  );
}

function App() {
  const [snapshot, lost] = [useStore(snapshots), useStore(outage)];
  return snapshot ? <Page snapshot={snapshot} /> : <p class="empty">{lost}</p>;
}

connect();
render(<App />, document.body);
