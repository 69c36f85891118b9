/** What may stand before a call that is the whole reply: a fence, a tag, a list's bracket or a marker. */
const WRAPPING = /^(?:\s|```\w*|<\/?[\w|]+>|\[TOOL_CALLS\]|\[|print\(|(?:default_api|functions)\.)*/;
/** The marks that the chat templates of model families put before a call. */
const TAG = new RegExp(
  [
    /<(?:\w+:|｜DSML｜)?(?:tool_call>|function_calls?>|invoke name=)|<tools?>|<function=|<tool_code>/,
    /<[|｜](?:tool[_▁]calls?[_▁](?:section_)?begin|python_tag)[|｜]>|\[TOOL_CALLS\]/,
    /(?:<\|channel\|>|\b(?:assistant)?)(?:commentary|analysis) to=|<\|start\|>assistant to=/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** A name that follows such a mark, and is in no JSON. */
const MARKED =
  /(?:invoke name=["']|<tool_call>\s*|(?:begin|sep)[|｜]>\s*|\[TOOL_CALLS\]| to=|default_api\.)(?:functions\.)?([\w-]+)/g;
const CODE = /```[^]*?```|`[^`\n]*`/g;

const NAMED =
  /["'](?:name|tool|tool_name|function|action)["']\s*:\s*["'](?:functions\.)?([\w-]+)["']|<function=([\w-]+)/g;
const ARGUMENTS = /["'](?:arguments|args|parameters|params|input|tool_input|action_input)["']\s*:|^\{[^,]*\}\W*$/;
/** `search({…})`, `search {…}` and `search query="…"`. */
const INVOKED = /^([\w-]+)(?:\(|\s*(?:\[ARGS\])?\{| \w+=)/;

const ENDS_AS_CALL = /[}\])"'`>\d]$/;

/** A short first line that announces nothing, such as "Sure.". One that ends in a colon mostly presents what follows. */
const LEAD_IN =
  /^\s*(?:\p{L}[^\n`{]{0,60}[.!…。！]|(?:sure|ok|okay|certainly|of course|\w+ing)\b[^\n`{]{0,40}:)\s*(?=```|\n)/iu;
const PRESENTS =
  /\b(?:here|this|below|following|like|such as|e\.g|e[xj][ae]mpl\w*|beispiel|sample|format|syntax|json|would|was|were)\b|例/i;

function firstOf(pattern: RegExp, text: string, names: Set<string>): string | undefined {
  for (const [, quoted, tagged] of text.matchAll(pattern))
    if (names.has(quoted ?? tagged ?? '')) return quoted ?? tagged;
  return undefined;
}

/** The first tool that JSON in a text names. */
export const toolNamedIn = (text: string, names: Set<string>): string | undefined => firstOf(NAMED, text, names);

/** The tool whose call a reply holds in call tags. Tags inside code, or in the middle of a sentence, are being shown. */
export function taggedCall(text: string, names: Set<string>): string | undefined {
  const start = text.replace(CODE, (code) => ' '.repeat(code.length)).search(TAG);
  if (start < 0) return undefined;
  const call = text.slice(start).trimEnd();
  const isInSentence = /[\p{L},] ["'(]?$/u.test(text.slice(0, start).slice(-4)) && !ENDS_AS_CALL.test(call);
  return isInSentence ? undefined : (firstOf(MARKED, call, names) ?? toolNamedIn(call, names));
}

/** The tool whose call is all there is to a reply, but for a lead-in. With prose around it, a call is being quoted. */
export function bareCall(text: string, names: Set<string>): string | undefined {
  const [leadIn = ''] = LEAD_IN.exec(text) ?? [];
  const body = text
    .slice(PRESENTS.test(leadIn) ? 0 : leadIn.length)
    .replace(WRAPPING, '')
    .trimEnd();
  if (!ENDS_AS_CALL.test(body) || /\n```\n+\p{L}/u.test(body)) return undefined;
  if (body.startsWith('{')) return ARGUMENTS.test(body) ? toolNamedIn(body, names) : undefined;
  const name = INVOKED.exec(body)?.[1];
  return name !== undefined && names.has(name) && !/\n\n\p{L}/u.test(body) ? name : undefined;
}
