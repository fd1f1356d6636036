// A first tool, to edit or replace. Try it: npx toolcast call countWords '{"text":"one two three"}'

/**
 * Count the words in a text. Use when the user asks how long a text is, or must keep to a word limit.
 *
 * @tool
 * @param text - The text to count, with its words separated by spaces. {@maxLength 100000}
 * @readOnly
 */
export function countWords(text: string): number {
  return text.match(/\S+/g)?.length ?? 0;
}
