import { ts } from './compiler.js';
import { isKeywordTag, type Comment } from './keywords.js';

/** A method's comment has a section for each `@param` and for `@returns`, which takes the keyword tags after it. */
export interface MethodComment {
  summary?: string;
  parameters: Map<string, Comment>;
  returns?: Comment;
}

/** Tags that may also start in the middle of a line. Any other `@word` there is prose, such as a user's handle. */
const SECTION_TAGS = new Set(['param', 'returns', 'return', 'deprecated', 'example', 'throws', 'see', 'remarks']);

/**
 * Reads the JSDoc of a declaration. The compiler's own reading will not do: it drops a comment on a one-line type
 * literal, cuts prose at any `@word`, and takes `@type` and `@enum` for JavaScript's.
 */
export function commentOf(node: ts.Node): Comment {
  const source = rawComment(node)
    .slice(3, -2)
    .replace(/\r\n?/g, '\n')
    .replace(/\n[ \t]*\* ?/g, '\n')
    .replace(
      /\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}/g,
      (_, target: string, label: string) => label || target,
    );

  const starts = [...source.matchAll(/```[^]*?```|`[^`\n]*`|(?<=^|\s)@([\w.$-]+)(?=\s|$)/g)].filter((match) => {
    const name = match[1];
    if (name === undefined) return false;
    const line = source.slice(source.lastIndexOf('\n', match.index) + 1, match.index);
    return line.trim() === '' || SECTION_TAGS.has(name) || isKeywordTag(name);
  });
  const tags = starts.map((match, index): [string, string] => [
    match[1] ?? '',
    source.slice(match.index + match[0].length, starts[index + 1]?.index).trim(),
  ]);
  return { text: prose(source.slice(0, starts[0]?.index)), tags };
}

export function methodCommentOf(node: ts.Node): MethodComment {
  const { text, tags } = commentOf(node);
  const comment: MethodComment = { summary: text, parameters: new Map() };
  let section: Comment | undefined;
  for (const [tag, value] of tags) {
    if (tag === 'param') {
      const [, optionalName, name, words = ''] = PARAM.exec(value) ?? [];
      comment.parameters.set(optionalName ?? name ?? '', (section = { text: prose(words), tags: [] }));
    } else if (tag === 'returns' || tag === 'return') {
      comment.returns = section = { text: prose(value.replace(/^\{.*?\}\s+(- )?/, '')), tags: [] };
    } else if (SECTION_TAGS.has(tag)) {
      section = undefined;
    } else {
      section?.tags.push([tag, value]);
    }
  }
  return comment;
}

/** `{type} [name=default] - words`, of which only the name is required. */
const PARAM = /^(?:\{.*?\}\s+)?(?:\[([^\s=\]]+)\S*|(?:\.\.\.)?([^\s:]+):?)\s*(?:-(?:\s|$))?([^]*)$/;

function prose(text: string): string | undefined {
  const lines = text.trim().split('\n');
  return lines.map((line) => line.trim()).join('\n') || undefined;
}

/** The last JSDoc before the node, or between its decorators and its name. */
function rawComment(node: ts.Node): string {
  const { text } = node.getSourceFile();
  const modifiers = ts.canHaveModifiers(node) ? (node.modifiers ?? []) : [];
  let found = '';
  for (const position of [node.pos, ...modifiers.map((modifier) => modifier.end)]) {
    // After code on the same line, a comment belongs to this node only if the node follows on that line.
    const sameLine = ts.getTrailingCommentRanges(text, position) ?? [];
    const inline = sameLine.filter(({ end }) => !/^[ \t]*[\r\n]/.test(text.slice(end, end + 40)));
    for (const { pos, end } of [...inline, ...(ts.getLeadingCommentRanges(text, position) ?? [])]) {
      if (text.startsWith('/**', pos)) found = text.slice(pos, end);
    }
  }
  return found;
}
