/** The sizes that a refusal gives, in tokens. */
export interface Overflow {
  /** The most that the model takes. */
  contextWindow?: number;
  /** The size of the prompt that it refused. */
  promptTokens?: number;
}

/** `#` is the number to read, and `…` a few words. */
const anyOf = (...wordings: string[]): RegExp[] =>
  wordings.map((wording) => new RegExp(wording.replace('#', '\\b(\\d+(?:,\\d{3})*)').replaceAll('…', '.{0,60}?'), 'i'));

const OVERFLOW = anyOf(
  '(exceed|longer than|greater than|larger than|overflow|too large for|too long)…context',
  'context[_ ](length|window|size|limit)…(exceed|is only|of only)',
  '(max(imum)?|configured) (context|prompt) (length|size|window)',
  '(prompt|input|conversation)( \\(…\\))? (is )?too long',
  '(input|prompt)[_ ](tokens?|length)…(exceed|only supports)',
  'exceed…(max(imum)?( allowed)? (input|prompt|model)|model token limit)',
  'longer than the maximum model length',
  'reduce the length of the messages',
  'range of input length',
  'too many (input )?tokens|tokens_limit_reached',
  '`inputs`( tokens \\+ `max_new_tokens` must be| must have less than)',
);

const WINDOW = anyOf(
  '"n_ctx":#',
  'context (?:length|window|size)(?: is| of)?(?: only)? \\(?#',
  '# maximum(?: context|$|\\W)',
  'maximum (?:prompt|model|allowed input) length (?:is|of) #',
  'tokens allowed \\(?#',
  '(?:limit of|limit is|token limit:|must be <=|less than|max size:|only supports up to) #',
  '\\d \\+ \\d+ > #',
  'should be \\[1, #',
);

const PROMPT = anyOf(
  '"n_prompt_tokens":#',
  '# (?:in (?:the messages|your prompt)|of text input|input tokens|`inputs` tokens)',
  '(?:resulted in|request contains|prompt (?:contains|has)|too long:|context limit:|current length is|given:) #',
  '(?:token count|input length)(?: of| is)? \\(?#',
  '(?:input|prompt|request) \\((?:(?:total )?length )?#',
);

const REPLY = anyOf(
  '# (?:(?:in|for) the (?:completion|output)|output tokens|`max_new_tokens`)',
  '(?:is too large:|\\d \\+) #',
);

/** Above this share of the window, the room asked for the reply is at fault, and no shorter prompt would help. */
const MAX_REPLY_SHARE = 0.9;

function numberIn(text: string, patterns: RegExp[]): number | undefined {
  const digits = patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return digits === undefined ? undefined : Number(digits.replaceAll(',', ''));
}

/** Whether a refusal says that the prompt is too long for the model, and the sizes that it gives. */
export function overflowIn(text: string): Overflow | undefined {
  if (!OVERFLOW.some((pattern) => pattern.test(text))) return undefined;
  const contextWindow = numberIn(text, WINDOW);
  const promptTokens = numberIn(text, PROMPT);
  const reply = numberIn(text, REPLY) ?? 0;
  if (contextWindow && reply > contextWindow * MAX_REPLY_SHARE && (promptTokens ?? 0) < contextWindow) return undefined;
  const blamesReply = /max_(completion_|output_)?tokens/.test(text) && !/input|prompt|messages/i.test(text);
  if (blamesReply) return undefined;
  return { ...(contextWindow && { contextWindow }), ...(promptTokens && { promptTokens }) };
}
