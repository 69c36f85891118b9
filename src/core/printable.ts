const spell = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * Makes text from a tool or a model safe for a terminal, by spelling out whatever could move the cursor, recolour the
 * screen or reorder its text. Line breaks and tabs stay, and JSON text keeps its meaning.
 */
export function printable(text: string): string {
  return text.replaceAll(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, spell);
}
