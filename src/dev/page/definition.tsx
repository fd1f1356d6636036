import type { Detail, SentDefinition, Snapshot } from "../protocol.js";
import { urlOf, useJson } from "./api.js";
import { CodeBox, JsonText, pretty } from "./code.js";
import { amount } from "./format.js";
import { tabStore, useStore } from "./store.js";

const choices = tabStore<{ target?: string; strict: boolean }>("definition", { strict: false });

export function DefinitionsTab({ detail, snapshot: { targets, version } }: { detail: Detail; snapshot: Snapshot }) {
  const chosen = useStore(choices);
  // Only MCP knows of resources and prompts.
  const offered = targets.filter(({ name }) => detail.id.startsWith("tool/") || name === "mcp");
  const target = offered.find(({ name }) => name === chosen.target) ?? offered[0];
  const query = { entry: detail.id, target: `${target?.name}`, strict: `${chosen.strict}` };
  const definition = useJson<SentDefinition>(urlOf("definition", query), version);
  return (
    <section class="card">
      <header class="head">
        <label for="target">As sent by</label>
        <select
          id="target"
          value={target?.name}
          onChange={({ currentTarget }) => choices.set({ ...chosen, target: currentTarget.value })}
        >
          {offered.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {target?.hasStrictForm && (
          <label>
            <input
              type="checkbox"
              checked={chosen.strict}
              onChange={() => choices.set({ ...chosen, strict: !chosen.strict })}
            />
            strict
          </label>
        )}
        {definition && <span class="muted end">about {amount(definition.tokens)} tokens</span>}
      </header>
      {definition?.notes.map((note) => (
        <p key={note} class="row note">
          {note}
        </p>
      ))}
      <div class="row whole">
        <CodeBox label="Definition">{definition && <JsonText text={pretty(definition.sent)} />}</CodeBox>
      </div>
    </section>
  );
}
