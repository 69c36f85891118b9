import { createHash } from 'node:crypto';

/** An image or a file in a request: its bytes with their label, or a link. */
export interface Media {
  kind: 'image' | 'file';
  type?: string;
  base64?: string;
  link?: string;
}

/** One message, call or result of a request, whatever its API. `raw` is what was sent. */
export interface Turn {
  role: 'system' | 'user' | 'assistant' | 'tool';
  texts: string[];
  media: Media[];
  calls: { id?: string; name: string; args: string; signature?: string; raw: any }[];
  /** The call that a result answers. */
  id?: string;
  raw: any;
}

/** What the imitated model is to say. */
export interface Reply {
  text: string;
  thought?: string;
  calls: { id?: string; name: string; args: string }[];
  end: 'stop' | 'length' | 'refusal';
}

/** How one API is read and written. */
export interface Wire {
  path: RegExp;
  /** The part of a body that a provider's cache holds. */
  prompt(body: any): unknown[];
  turns(body: any): Turn[];
  tools(body: any): { name: string; parameters?: any; strict?: boolean }[];
  plain(reply: Reply, exchange: any): object;
  events(reply: Reply, exchange: any): object[];
}

export const turn = (role, raw, rest: Partial<Turn> = {}): Turn => ({
  role: role === 'developer' ? 'system' : role,
  texts: [],
  media: [],
  calls: [],
  raw,
  ...rest,
});

export function mediaAt(kind: Media['kind'], url = ''): Media {
  const [, type, base64] = /^data:([^,]*);base64,(.*)$/s.exec(url) ?? [];
  return base64 === undefined ? { kind, link: url } : { kind, type, base64 };
}

/** A signature that only its issuer takes back, and only with the text that it signed. */
export const sign = (issuer: string, text = '') => createHash('sha256').update(`${issuer}:${text}`).digest('base64');

/** Cuts a text in two, as a stream does. */
export const pieces = (text = '') => [text.slice(0, 4), text.slice(4)].filter(Boolean);

export function objectIn(json: string): object | undefined {
  try {
    const value = JSON.parse(json);
    return value?.constructor === Object ? value : undefined;
  } catch {
    return undefined;
  }
}
