// Parses the expression itself, so nothing that the model writes is ever run as code.
import { ToolError } from "../runtime/errors.js";

const MOST_LEVELS = 64;
/** A fraction with longer parts than this becomes a float, which keeps every step quick. */
const MOST_DIGITS = 500;
/** The most decimal places in an exact result, and the significant digits in any other. */
const EXACT_PLACES = 30;
const FLOAT_DIGITS = 15;

export interface Calculation {
  /** In decimal digits, with an exponent if it is approximate and very large or small. */
  result: string;
  /** False when the result may have been rounded, to 15 significant digits. */
  exact: boolean;
}

/**
 * Work out an arithmetic expression. Use when an answer needs a sum, product, power or other calculation, rather than
 * estimating it.
 *
 * It takes + - * / ^, parentheses, pi, e, and the functions sqrt, abs, floor, ceil, round(x, places), mod(x, y), min,
 * max, exp, ln, log10, log2, sin, cos, tan, asin, acos and atan. Angles are in radians.
 *
 * @tool
 * @param expression - Such as "1200 * (1 + 0.05 / 12) ^ 36", with no units or thousands separators. {@minLength 1} {@maxLength 1000}
 * @readOnly
 */
export function calculate(expression: string): Calculation {
  const value = evaluate(expression);
  if (typeof value !== "number") {
    const scaled = value.top * tenTo(EXACT_PLACES);
    if (scaled % value.bottom === ZERO) {
      const digits = String(magnitude(scaled / value.bottom)).padStart(EXACT_PLACES + 1, "0");
      const decimal = `${digits.slice(0, -EXACT_PLACES)}.${digits.slice(-EXACT_PLACES)}`.replace(/\.?0+$/, "");
      return { result: value.top < ZERO ? `-${decimal}` : decimal, exact: true };
    }
  }
  const rounded = float(value).toPrecision(FLOAT_DIGITS);
  return { result: rounded.replace(/(\.\d*?)0*(?=e|$)/, "$1").replace(/\.(?=e|$)/, ""), exact: false };
}

// Parsing

const TOKEN = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[a-z]\w*|\*\*|\S/giu;
const SPELLINGS = new Map(Object.entries({ "**": "^", "×": "*", "÷": "/", "−": "-", π: "pi" }));

function evaluate(expression: string): Value {
  const tokens = Array.from(expression.matchAll(TOKEN));
  let position = 0;
  let level = 0;

  function peek(): string {
    const text = tokens[position]?.[0] ?? "";
    return SPELLINGS.get(text) ?? text.toLowerCase();
  }

  function take(text: string): boolean {
    const found = peek() === text;
    if (found) position++;
    return found;
  }

  function expected(what: string): ToolError {
    const token = tokens[position];
    const found = token ? `${JSON.stringify(token[0])} at character ${(token.index ?? 0) + 1}` : "the end";
    const hint = peek() === "%" ? " Write 15% as 15/100, and a remainder as mod(x, y)." : "";
    return new ToolError(`Expected ${what}, but found ${found}.${hint}`);
  }

  function sum(): Value {
    let value = product();
    for (;;) {
      if (take("+")) value = add(value, product());
      else if (take("-")) value = add(value, negate(product()));
      else return value;
    }
  }

  function product(): Value {
    let value = signed();
    for (;;) {
      if (take("*")) value = multiply(value, signed());
      else if (take("/")) value = divide(value, signed());
      else return value;
    }
  }

  /** Every kind of nesting passes through here. */
  function signed(): Value {
    if (++level > MOST_LEVELS) throw new ToolError(`The expression is over the limit of ${MOST_LEVELS} nested levels.`);
    const value = take("-") ? negate(signed()) : take("+") ? signed() : raised();
    level--;
    return value;
  }

  function raised(): Value {
    const base = atom();
    return take("^") ? power(base, signed()) : base;
  }

  function closed<T>(inside: T): T {
    if (!take(")")) throw expected('an operator or ")"');
    return inside;
  }

  function atom(): Value {
    if (take("(")) return closed(sum());
    if (take("pi")) return Math.PI;
    if (take("e")) return Math.E;
    const text = peek();
    // max(1,000) must not pass for max(1, 0).
    if (/^0\d/.test(text)) throw expected("a number with no leading zero or thousands separator");
    if (/^\.?\d/.test(text) && take(text)) return parseNumber(text);

    const known = FUNCTIONS.get(text);
    if (!known) throw expected(`a number, pi, e or a function (${Array.from(FUNCTIONS.keys()).join(", ")})`);
    position++;
    if (!take("(")) throw expected(`"(" after ${text}`);
    const values: Values = [sum()];
    while (take(",")) values.push(sum());
    closed(values);
    if (values.length > known.most) throw new ToolError(`${text} was given too many arguments.`);
    return known.apply(...values);
  }

  const value = sum();
  if (position < tokens.length) throw expected("an operator");
  return value;
}

function parseNumber(text: string): Value {
  const [mantissa = "", exponent = "0"] = text.split("e");
  const [whole = "", places = ""] = mantissa.split(".");
  const shift = Number(exponent) - places.length;
  if (Math.abs(shift) > MOST_DIGITS) return finite(Number(text));
  return fraction(BigInt(whole + places) * tenTo(Math.max(shift, 0)), tenTo(Math.max(-shift, 0)));
}

// Arithmetic. It is exact, on fractions, for as long as it can be: with floats, 100.1 - 100 is 0.09999999999999432.

/** In lowest terms, with `bottom` positive. */
interface Fraction {
  top: bigint;
  bottom: bigint;
}
type Value = Fraction | number;
type Values = [Value, ...Value[]];

const ZERO = BigInt(0);
const ONE = BigInt(1);
const HALF: Fraction = { top: ONE, bottom: BigInt(2) };

const tenTo = (exponent: number) => BigInt(10) ** BigInt(exponent);
const magnitude = (n: bigint) => (n < ZERO ? -n : n);
const digitsOf = (n: bigint) => String(magnitude(n)).length;
const sizeOf = (value: Fraction) => Math.max(digitsOf(value.top), digitsOf(value.bottom));
const signOf = (value: Value) => Math.sign(typeof value === "number" ? value : Number(value.top));

function finite(value: number): number {
  if (Number.isNaN(value)) throw new ToolError("The result is not a real number.");
  if (!Number.isFinite(value)) throw new ToolError("The result is infinite, or too large to work out.");
  return value;
}

function float(value: Value): number {
  if (typeof value === "number") return value;
  // Either part alone may be too large for a float.
  const shift = Math.max(0, 2 * FLOAT_DIGITS + digitsOf(value.bottom) - digitsOf(value.top));
  return finite(Number(`${(value.top * tenTo(shift)) / value.bottom}e-${shift}`));
}

function fraction(top: bigint, bottom: bigint): Value {
  let [divisor, rest] = [magnitude(top), magnitude(bottom)];
  while (rest !== ZERO) [divisor, rest] = [rest, divisor % rest];
  if (bottom < ZERO) divisor = -divisor;
  const value = { top: top / divisor, bottom: bottom / divisor };
  return sizeOf(value) > MOST_DIGITS ? float(value) : value;
}

function negate(a: Value): Value {
  return typeof a === "number" ? -a : { top: -a.top, bottom: a.bottom };
}

function add(a: Value, b: Value): Value {
  if (typeof a === "number" || typeof b === "number") return finite(float(a) + float(b));
  return fraction(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom);
}

function multiply(a: Value, b: Value): Value {
  if (typeof a === "number" || typeof b === "number") return finite(float(a) * float(b));
  return fraction(a.top * b.top, a.bottom * b.bottom);
}

function divide(a: Value, b: Value): Value {
  if (signOf(b) === 0) throw new ToolError("The expression divides by zero.");
  if (typeof a === "number" || typeof b === "number") return finite(float(a) / float(b));
  return fraction(a.top * b.bottom, a.bottom * b.top);
}

function power(base: Value, exponent: Value): Value {
  if (typeof base !== "number" && typeof exponent !== "number" && exponent.bottom === ONE) {
    const times = magnitude(exponent.top);
    // As a float, a large odd exponent would be even.
    if (base.top < ZERO && times % BigInt(2) === ONE) return negate(power(negate(base), exponent));
    // The estimate is generous, since `fraction` applies the limit itself.
    if (sizeOf(base) * Number(times) <= 4 * MOST_DIGITS) {
      const raised = fraction(base.top ** times, base.bottom ** times);
      return exponent.top < ZERO ? divide(fraction(ONE, ONE), raised) : raised;
    }
  }
  return finite(float(base) ** float(exponent));
}

function floor(a: Value): Value {
  if (typeof a === "number") return Math.floor(a);
  return fraction(a.top / a.bottom - (a.top % a.bottom < ZERO ? ONE : ZERO), ONE);
}

/** Halves go away from zero. */
function round(a: Value, places: Value = fraction(ZERO, ONE)): Value {
  if (!Number.isInteger(float(places))) throw new ToolError("round takes a whole number of places.");
  if (signOf(a) < 0) return negate(round(negate(a), places));
  const scale = power(fraction(tenTo(1), ONE), places);
  return divide(floor(add(multiply(a, scale), HALF)), scale);
}

/** The result has the sign of `b`. */
function mod(a: Value, b?: Value): Value {
  if (b === undefined) throw new ToolError("mod takes two arguments.");
  const quotient = floor(divide(a, b));
  if (typeof quotient === "number" && Math.abs(float(a)) > Number.MAX_SAFE_INTEGER) {
    throw new ToolError("The first argument of mod is too large to work out exactly.");
  }
  return add(a, negate(multiply(quotient, b)));
}

const isLess = (a: Value, b: Value) => signOf(add(a, negate(b))) < 0;

/** `most` is the most arguments that a function takes. */
const FUNCTIONS = new Map<string, { most: number; apply: (...values: Values) => Value }>([
  ["abs", { most: 1, apply: (a) => (signOf(a) < 0 ? negate(a) : a) }],
  ["floor", { most: 1, apply: floor }],
  ["ceil", { most: 1, apply: (a) => negate(floor(negate(a))) }],
  ["round", { most: 2, apply: round }],
  ["mod", { most: 2, apply: mod }],
  ["min", { most: Infinity, apply: (...values) => values.reduce((a, b) => (isLess(b, a) ? b : a)) }],
  ["max", { most: Infinity, apply: (...values) => values.reduce((a, b) => (isLess(a, b) ? b : a)) }],
  ...(["sqrt", "exp", "log", "log10", "log2", "sin", "cos", "tan", "asin", "acos", "atan"] as const).map((name) => {
    // A bare "log" is left out, since it means base 10 to some and base e to others.
    return [name === "log" ? "ln" : name, { most: 1, apply: (a: Value) => finite(Math[name](float(a))) }] as const;
  }),
]);
