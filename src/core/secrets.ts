import { shared } from './shared.js';

const MASK = '[redacted]';
const MIN_SECRET_LENGTH = 4;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
const BEARER_TOKEN = /\b(Bearer\s+)(?!tokens?\b)[\w.~+/=-]+/gi;
/** How the keys of model providers begin. An AI SDK provider keeps its key to itself, so there is none to register. */
const PROVIDER_KEY =
  /(?:(?<![A-Za-z0-9])|(?<=\\[nrt]|%[\dA-F]{2}))(?:(?:AIza|AQ\.|ya29\.(?:c\.)?|c?sk-|gsk_|xai-|pplx-|nvapi-|hf_|fw_|r8_|tgp_v1_|vck_)([\w-]{16,})|(?:ABSK|bedrock-api-key-)[\w+/=]{20,}|A[KS]IA[A-Z\d]{16}\b)/g;
/** A key of any shape, after words such as `api_key:`, `API key provided:` or `key=`. */
const NAMED_KEY =
  /(api[ _-]?key(?: provided)?[\\"']{0,3} ?[:= ] ?[\\"']{0,3}|[?&]key=|\bkey=(?=[a-z\d]{24}))([\w~+/%-]{8,}(?:\.[\w~+/%-]+)*=*)/gi;

/** Tells a key from a word or a name, such as `undefined`, `OPENAI_API_KEY` or `sk-learn-compatible-model`. */
const looksRandom = (text: string): boolean =>
  text.split(/[_./-]/).some((run) => run.length >= 16 || (run.length >= 8 && /\d/.test(run))) ||
  /[a-z][A-Z]{2}/.test(text);

/** Longest first, so that a secret which contains another is removed whole. */
const known = shared('secrets', () => ({ secrets: [] as string[] }));

/**
 * Keeps a value out of every tool result and error that a model reads, also when JSON- or URL-encoded. Values under
 * four characters are ignored, since removing them would garble ordinary text.
 *
 * @example
 * registerSecret(process.env.STRIPE_KEY);
 */
export function registerSecret(secret: string | undefined): void {
  if (!secret || secret.length < MIN_SECRET_LENGTH || known.secrets.includes(secret)) return;
  const inQuery = new URLSearchParams({ '': secret }).toString().slice(1);
  const spellings = [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret), inQuery];
  known.secrets = [...new Set([...known.secrets, ...spellings])].sort((a, b) => b.length - a.length);
}

export const hasSecrets = (): boolean => known.secrets.length > 0;

/**
 * Removes registered secrets and nothing else, so it suits data. Use it before you cut or encode a text.
 *
 * @example
 * removeSecrets(body).slice(0, 500);
 */
export function removeSecrets(text: string): string {
  for (const secret of known.secrets) text = text.replaceAll(secret, MASK);
  return text;
}

/**
 * Removes registered secrets, passwords in URLs, bearer tokens and what looks like an API key from a message.
 *
 * @example
 * redact('postgres://app:hunter2@db/shop is down'); // 'postgres://app:[redacted]@db/shop is down'
 */
export function redact(message: string): string {
  return removeSecrets(message)
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(BEARER_TOKEN, `$1${MASK}`)
    .replace(PROVIDER_KEY, (key, rest: string | undefined) => (looksRandom(rest ?? key) ? MASK : key))
    .replace(NAMED_KEY, (all, name: string, key: string) => (looksRandom(key) ? name + MASK : all));
}

/** Like `removeSecrets`, for a text that is still being written: an end that may become a secret is left off. */
export function removeSecretsSoFar(text: string): string {
  const clean = removeSecrets(text);
  for (let start = Math.max(clean.length - (known.secrets[0]?.length ?? 0), 0); start < clean.length; start++) {
    const end = clean.slice(start);
    if (known.secrets.some((secret) => secret.startsWith(end))) return clean.slice(0, start);
  }
  return clean;
}
