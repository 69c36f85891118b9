import { nearest } from '../../../src/core/nearest.js';
import { invalidOptions } from '../../limits.js';
import { checkKey, type ApiKey, type Credential } from '../api-client.js';
import type { Description, Operation, Scheme } from './description.js';

/** Headers that say who asks, or how a request is framed and routed. */
const OWN_HEADERS =
  /^(accept(-encoding)?|content-(type|length|encoding)|(proxy-)?authorization|cookie|host|connection|transfer-encoding|te|upgrade|expect|forwarded|x-forwarded-.*|x-(http-)?method(-override)?)$/i;

interface Options {
  key?: ApiKey;
  keys?: Record<string, ApiKey>;
  headers?: Record<string, string>;
}

function placed(key: ApiKey, { type, scheme = '', in: place = '', name = '' }: Scheme = {}): Credential {
  if (key.header ?? key.query) return key;
  if (type === 'apiKey') return { ...key, [place]: name };
  if (type === 'mutualTLS' || (type === 'http' && !/^(basic|bearer)$/i.test(scheme))) {
    throw new Error(`it needs ${scheme || type} authentication. Send that with key.header or network`);
  }
  return { ...key, basic: /^basic$/i.test(scheme) };
}

export const unknownName = (what: string, name: string, known: string[]) => {
  const guess = nearest(name, known);
  return invalidOptions('openApiTools', `the description has no ${what} "${name}"${guess ? `. Use "${guess}"` : ''}`);
};

/** Which keys an operation is sent with, and which parameters are therefore not the model's. */
export class Security {
  private readonly schemes: Map<string, Scheme>;
  private readonly taken: Set<string>;

  constructor(
    private readonly description: Description,
    private readonly options: Options,
  ) {
    const { key, keys = {}, headers = {} } = options;
    const declared = Object.entries(description.root.components?.securitySchemes ?? {});
    this.schemes = new Map(declared.map(([name, scheme]) => [name, description.resolve(scheme)]));
    for (const [name, named] of Object.entries(keys)) {
      if (!this.schemes.has(name)) throw unknownName('security scheme', name, [...this.schemes.keys()]);
      checkKey('openApiTools', named);
    }
    const places = [
      ...[...this.schemes.values()].map((scheme) => `${scheme.in} ${scheme.name}`),
      ...[key, ...Object.values(keys)].flatMap((it) => [`header ${it?.header}`, `query ${it?.query}`]),
      ...Object.keys(headers).map((name) => `header ${name}`),
      ...(new Headers(headers).get('cookie')?.split(/; */) ?? []).map((it) => `cookie ${it.replace(/=.*/, '')}`),
    ];
    this.taken = new Set(places.map((place) => place.toLowerCase()));
  }

  reserves(place: string, name: string): boolean {
    return this.taken.has(`${place} ${name}`.toLowerCase()) || (place === 'header' && OWN_HEADERS.test(name));
  }

  namesIn(place: string): string[] {
    return [...this.taken].flatMap((it) => (it.startsWith(`${place} `) ? it.slice(place.length + 1) : []));
  }

  keysFor({ security = this.description.root.security }: Operation): Credential[] {
    const { key, keys = {} } = this.options;
    // Descriptions often forget to ask for their key. One that is named for a scheme goes only where that is asked for.
    const ways = security?.map(Object.keys) ?? [...this.schemes.keys()].flatMap((name) => (keys[name] ? [] : [[name]]));
    const lacking = (names: string[]) => names.filter((name) => !keys[name]).length;
    const keyed = ways.filter((names) => names.length > 0);
    const chosen = keyed.find((names) => lacking(names) === 0) ?? (key && keyed.find((names) => lacking(names) === 1));
    if (chosen) return chosen.map((name) => placed((keys[name] ?? key) as ApiKey, this.schemes.get(name)));
    if (key && keyed[0]) throw new Error(`it needs the keys ${keyed[0].join(' and ')}. Name each in the keys option`);
    return key && !security ? [key] : [];
  }
}
