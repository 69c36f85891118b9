/** What may stand before a call that is the whole reply: a fence, a tag, a list's bracket or a marker. */
const LEAD_IN = /^(?:\s|```\w*|<\/?[\w|]+>|\[TOOL_CALLS\]|\[)*/;
const TAG = /<(?:tool_call|function_call|tools?)>|<function=/;
const CODE = /```[^]*?```|`[^`\n]*`/g;

const NAMED =
  /["'](?:name|tool|tool_name|function|action)["']\s*:\s*["'](?:functions\.)?([\w-]+)["']|<function=([\w-]+)/g;
const ARGUMENTS = /["'](?:arguments|args|parameters|params|input|tool_input|action_input)["']\s*:|^\{[^,]*\}\W*$/;
/** `search({…})`, `search {…}` and `search query="…"`. */
const INVOKED = /^([\w-]+)(?:\(|\s*(?:\[ARGS\])?\{| \w+=)/;

/** The first tool that JSON in a text names. */
export function toolNamedIn(text: string, names: Set<string>): string | undefined {
  for (const [, quoted, tagged] of text.matchAll(NAMED)) if (names.has(quoted ?? tagged ?? '')) return quoted ?? tagged;
  return undefined;
}

/** The tool whose call a reply holds in call tags. Tags inside code are being shown. */
export function taggedCall(text: string, names: Set<string>): string | undefined {
  const start = text.replace(CODE, (code) => ' '.repeat(code.length)).search(TAG);
  return start < 0 ? undefined : toolNamedIn(text.slice(start), names);
}

/** The tool whose call is all there is to a reply. With prose around it, a call is being quoted. */
export function bareCall(text: string, names: Set<string>): string | undefined {
  const body = text.replace(LEAD_IN, '').trimEnd();
  if (!/[}\])"'`>\d]$/.test(body)) return undefined;
  if (body.startsWith('{')) return ARGUMENTS.test(body) ? toolNamedIn(body, names) : undefined;
  const name = INVOKED.exec(body)?.[1];
  return name !== undefined && names.has(name) && !/\n\n\p{L}/u.test(body) ? name : undefined;
}
