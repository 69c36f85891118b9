import { shared } from './shared.js';

const MASK = '[redacted]';
const MIN_SECRET_LENGTH = 4;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)[^\s/]+@/g;
const BEARER_TOKEN = /\b(Bearer\s+)(?!tokens?\b)[\w.~+/=-]+/gi;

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
 * Removes registered secrets, passwords in URLs and bearer tokens from a message.
 *
 * @example
 * redact('postgres://app:hunter2@db/shop is down'); // 'postgres://app:[redacted]@db/shop is down'
 */
export function redact(message: string): string {
  return removeSecrets(message).replace(URL_PASSWORD, `$1${MASK}@`).replace(BEARER_TOKEN, `$1${MASK}`);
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
