import { randomUUID } from 'node:crypto';

/** JSON in which a bigint is a number with all its digits. */
export function jsonOf(value: unknown): string {
  const mark = randomUUID();
  const text = JSON.stringify(value, (_key, item: unknown) => (typeof item === 'bigint' ? mark + String(item) : item));
  return text.includes(mark) ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1') : text;
}

/** A body as it is sent, with its content type. `given` is the type that the caller has named. */
export async function encodeBody(value: unknown, given?: string): Promise<{ body?: string | Buffer; type?: string }> {
  if (value === undefined) return {};
  if (typeof value === 'string' && given && !/[/+]json\b/i.test(given)) return { body: value };
  const isForm = value instanceof URLSearchParams || value instanceof FormData;
  if (!isForm && !(value instanceof Blob || value instanceof Uint8Array)) {
    return { body: jsonOf(value), type: given ?? 'application/json' };
  }
  const encoded = new Response(value as Blob);
  const own = encoded.headers.get('content-type') ?? 'application/octet-stream';
  // A form's own type holds its boundary.
  return { body: Buffer.from(await encoded.arrayBuffer()), type: isForm ? own : (given ?? own) };
}
