const DIGIT = "[A-Za-z0-9+/]";

/**
 * Padding is optional. A group of four is written as two pairs, because with `{4}` V8 overflows its stack on a few
 * megabytes of text.
 */
export const BASE64 = `^(?:${DIGIT}{2}${DIGIT}{2})*(?:${DIGIT}{2}(?:==|${DIGIT}=?)?)?$`;

/** The same without counted repeats. In a process that holds much code, V8 stops unrolling those, and overflows again. */
export const UNROLLED_BASE64 = BASE64.replaceAll(`${DIGIT}{2}`, DIGIT + DIGIT);
