import type { Detail, Entry, ProjectReview, Snapshot } from "../protocol.js";
import { urlOf, useJson } from "./api.js";
import { DefinitionsTab } from "./definition.js";
import { amount, duration } from "./format.js";
import { tabStore } from "./store.js";
import { reviewTabs, Tabs } from "./tabs.js";
import { Try } from "./try.js";

const selection = tabStore("tab", "Try");

function badgesOf(detail: Detail): string[] {
  const { readOnly, destructive, idempotent, requiresApproval, streams, timeout, uri, mimeType, groups = [] } = detail;
  return [
    uri,
    mimeType,
    readOnly && "read-only",
    destructive && "destructive",
    idempotent && "idempotent",
    requiresApproval && "needs approval",
    streams && "streams",
    timeout && `times out after ${duration(timeout)}`,
    ...groups,
  ].filter((badge) => typeof badge === "string");
}

interface EntryProps {
  entry: Entry;
  snapshot: Snapshot;
  review: ProjectReview | undefined;
  canRun: boolean;
}

/** One tool, resource or prompt. */
export function EntryView({ entry, snapshot, review, canRun }: EntryProps) {
  const detail = useJson<Detail>(urlOf("detail", { entry: entry.id }), snapshot.version);
  if (!detail) return null;
  const { id, name, description, file, line } = detail;
  const tabs = [
    {
      name: "Try",
      content: (
        <Try key={id} detail={detail} supplied={snapshot.supplied} canRun={canRun} isCurrent={id === entry.id} />
      ),
    },
    { name: "Definition", content: <DefinitionsTab detail={detail} snapshot={snapshot} /> },
    ...reviewTabs(review, id),
  ];
  return (
    <>
      <header class="title">
        <h1>{name}</h1>
        {badgesOf(detail).map((badge) => (
          <span key={badge} class="badge">
            {badge}
          </span>
        ))}
        <span class="muted end">
          {file}:{line} · about {amount(entry.tokens)} tokens
        </span>
      </header>
      <p class="description">{description}</p>
      <Tabs tabs={tabs} selection={selection} />
    </>
  );
}
