const DIGIT = "[A-Za-z0-9+/]";

/**
 * Padding is optional. A group of four is written as two pairs, because with `{4}` V8 overflows its stack on a few
 * megabytes of text.
 */
export const BASE64 = `^(?:${DIGIT}{2}${DIGIT}{2})*(?:${DIGIT}{2}(?:==|${DIGIT}=?)?)?$`;
