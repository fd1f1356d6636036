// JSON and the like, in colour. Every piece is a text node.
import type { ComponentChildren } from "preact";
import type { Line } from "../protocol.js";

/** Colouring more than this would make the page slow. */
const LONGEST_COLOURED = 40_000;
const TOKEN = /("(?:[^"\\\n]|\\.)*":?|-?\b\d[\d.e+-]*\b|\b(?:true|false|null|undefined)\b)/;

function coloured(text: string): ComponentChildren {
  if (text.length > LONGEST_COLOURED) return text;
  return text.split(TOKEN).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const kind = piece.endsWith(":") ? "key" : piece.startsWith('"') ? "string" : "literal";
    return (
      <span key={index} class={`json-${kind}`}>
        {piece}
      </span>
    );
  });
}

export const pretty = (value: unknown): string => JSON.stringify(value, null, 2) ?? "undefined";

/** A box of text that can be scrolled by keyboard. */
export function CodeBox({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari does not let the keyboard reach a box that scrolls.
    <section class="code" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export const JsonText = ({ text }: { text: string }) => <pre>{coloured(text)}</pre>;

export function Lines({ lines }: { lines: Line[] }) {
  return (
    <>
      {lines.map(({ depth, text, mark, label }, index) => (
        <div key={index} class={`line ${mark ?? ""}`} style={{ "--depth": depth }}>
          <span>{mark || text.startsWith("…") ? text : coloured(text)}</span>
          {label && <span class="mark">{label}</span>}
        </div>
      ))}
    </>
  );
}
