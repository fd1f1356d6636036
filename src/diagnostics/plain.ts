/** Shows control and direction marks as escapes, so that a user's text cannot steer a terminal. Tabs and line ends stay. */
export function plainText(text: string): string {
  return text.replace(
    /(?![\t\n])[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
