/** The source files that a build plugin looks at. */
export const SOURCE_FILE = /\.[cm]?tsx?$/;

/** Any source that needs schemas has one of these words. */
export const TELLTALE = /\b(class|routeTools|toolsFrom)\b/;

/**
 * Whether a source could need text added, as far as shows without a compiler: it has a list of tools, a class and a
 * decorator, a subclass, or a class that is not exported where it is declared.
 */
export function mayNeedSchemas(text: string): boolean {
  return (
    TELLTALE.test(text) &&
    /routeTools|toolsFrom|\bextends\b|(?<![\w'"])@[\w$(]|(?<!export (?:default |abstract )*)\bclass\s/.test(text)
  );
}
