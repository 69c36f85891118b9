import { invalidOptions } from '../limits.js';

export type HostRule = (url: URL) => boolean;

const ENTRY = /^(\*\.)?(\[[^\]]+\]|[^\s:/?#@*\\]+)(?::(\d+))?$/;

export const portOf = (url: URL): number => Number(url.port || (url.protocol === 'https:' ? 443 : 80));

const nameOf = (url: URL) => url.hostname.replace(/\.$/, '');

/** Matches URLs against entries such as `wiki.corp`, `localhost:3000`, `[::1]` and `*.example.com`. */
export function hostRule(option: string, entries: readonly string[]): HostRule {
  if (!Array.isArray(entries)) throw invalidOptions('HttpTools', `${option} must be an array of hosts`);
  const rules = entries.map((entry: string): HostRule => {
    const [, subdomains, host = '', port] = ENTRY.exec(entry) ?? [];
    if (!URL.canParse(`http://${host}`)) {
      const forms = 'Write "example.com", "*.example.com", "localhost:3000" or "[::1]", with no scheme or path';
      throw invalidOptions('HttpTools', `${option} holds "${entry}", which is not a host. ${forms}`);
    }
    const name = nameOf(new URL(`http://${host}`));
    return (url) =>
      (subdomains ? nameOf(url).endsWith(`.${name}`) : nameOf(url) === name) && (!port || Number(port) === portOf(url));
  });
  return (url) => rules.some((rule) => rule(url));
}
