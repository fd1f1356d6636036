const DIGIT = "[A-Za-z0-9+/]";

/** Padding is optional. V8 repeats two pairs without using its stack, which `{4}` overflows on a few megabytes. */
export const BASE64 = `^(?:${DIGIT}{2}${DIGIT}{2})*(?:${DIGIT}{2}(?:==|${DIGIT}=?)?)?$`;
