// Matches a pattern in time that is linear in the text, where a `RegExp` could backtrack for hours.
import type { Check } from "../schema/shape.js";
import { remembering } from "./checks.js";

/**
 * A string reads one character that it matches, as a pattern. A number reads nothing: 0 always lets a match go on,
 * a condition's bit does where that holds, and the bit's negative where it does not.
 */
export type State = readonly [test: string | number, ...next: number[]];

export interface Automaton {
  flags: string;
  /** A match ends at state 0. */
  states: readonly State[];
  /** One for each lookaround, whose result becomes a condition, and then one for the pattern itself. */
  passes: readonly { start: number; backward: boolean }[];
}

/** The bits of the conditions. Each later pass takes the next bit. */
export const AT_START = 1;
export const AT_END = 2;
export const FIRST_PASS = 4;

/** The states that a pass is in at once, and where it has been seen to go from them. */
interface Position {
  states: number[];
  moves: Map<number, Position>;
}

const CODE_POINTS = 0x110000;
/** How many moves and states are kept before starting afresh, which bounds the memory that any text can take. */
const MAX_KEPT = 100_000;

/** Gives what `RegExp.test` would for the pattern that the automaton was built from. */
export function linearTest({ flags, states, passes }: Automaton): (text: string) => boolean {
  const characters = new Map<string, RegExp>();
  const positions = new Map<string, Position>();
  let kept = 0;

  function reads(test: string, character: string): boolean {
    if (!characters.has(test)) characters.set(test, new RegExp(test, flags));
    return (characters.get(test) as RegExp).test(character);
  }

  function positionOf(start: number, reached: number[]): Position {
    const key = `${start}:${reached.sort((left, right) => left - right)}`;
    if (!positions.has(key)) positions.set(key, { states: reached, moves: new Map() });
    return positions.get(key) as Position;
  }

  function move(from: Position, start: number, point: number, conditions: number): Position {
    if (kept > MAX_KEPT) {
      for (const position of positions.values()) position.moves.clear();
      positions.clear();
      kept = 0;
    }
    // A match may begin anywhere.
    const reached = new Set([start]);
    for (const index of from.states) {
      const [test, next = 0] = states[index] as State;
      if (typeof test === "string" && reads(test, String.fromCodePoint(point))) reached.add(next);
    }
    for (const index of reached) {
      const [test, ...next] = states[index] as State;
      if (typeof test === "string" || (test > 0 ? !(conditions & test) : conditions & -test)) continue;
      for (const one of next) reached.add(one);
    }
    const to = positionOf(start, [...reached]);
    from.moves.set(conditions * CODE_POINTS + point, to);
    kept += reached.size;
    return to;
  }

  return (text) => {
    const points = codePointsOf(text);
    const end = points.length;
    const holding = new Int32Array(end + 1);
    holding[end] = AT_END;
    holding[0] = end === 0 ? AT_START | AT_END : AT_START;
    for (const [number, { start, backward }] of passes.entries()) {
      let position = positionOf(start, []);
      for (let step = 0; step <= end; step++) {
        const at = backward ? end - step : step;
        const point = step === 0 ? 0 : (points[backward ? at : at - 1] as number);
        const conditions = holding[at] as number;
        position = position.moves.get(conditions * CODE_POINTS + point) ?? move(position, start, point, conditions);
        if (position.states[0] !== 0) continue;
        if (number === passes.length - 1) return true;
        holding[at] = conditions | (FIRST_PASS << number);
      }
    }
    return false;
  };
}

function codePointsOf(text: string): number[] {
  const points: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index) as number;
    points.push(point);
    if (point > 0xffff) index++;
  }
  return points;
}

/** A `pattern` that a `RegExp` could be slow for. Repair and the error's wording ask again about the same text. */
export function linearPattern(automaton: Automaton): { test: Check } {
  return { test: remembering(linearTest(automaton) as Check) };
}
