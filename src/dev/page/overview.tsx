import { count } from "../../../templates/runtime/words.js";
import type { ProjectReview, Snapshot } from "../protocol.js";
import { amount } from "./format.js";
import { tabStore } from "./store.js";
import { reviewTabs, Tabs } from "./tabs.js";

const selection = tabStore("overview", "Lint");

export function Overview({
  snapshot: { name, entries },
  review,
}: {
  snapshot: Snapshot;
  review: ProjectReview | undefined;
}) {
  const tools = entries.filter(({ kind }) => kind === "tool");
  const tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
  return (
    <>
      <header class="title">
        <h1>{name}</h1>
      </header>
      <p class="description">
        With {count(tools.length, "tool")}, each request to a model grows by about {amount(tokens)} tokens.
      </p>
      <Tabs tabs={reviewTabs(review)} selection={selection} />
    </>
  );
}
