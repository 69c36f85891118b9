import { batch, signal } from '@preact/signals';
import type { Command, Update } from '../protocol.js';
import { apply, forgetAll } from './state.js';

const RETRY_MS = 1000;

export const link = signal<'connecting' | 'open' | 'lost' | 'refused'>('connecting');

/** Why the server turned down the latest command. */
export const refusal = signal<string>();

/** Moves the token out of the address bar, so that it is in no screenshot, and keeps it for this tab. */
function takeToken(): boolean {
  const [, token] = /^#token=([\w-]+)/.exec(location.hash) ?? [];
  if (!token) return false;
  sessionStorage.setItem('token', token);
  history.replaceState(null, '', '/');
  return true;
}

function request(path: string, init?: RequestInit): Promise<Response> {
  return fetch(path, { ...init, headers: { authorization: `Bearer ${sessionStorage.getItem('token') ?? ''}` } });
}

/** Tells whether the server took the command. */
export async function send(command: Command): Promise<boolean> {
  const response = await request('/api/commands', { method: 'POST', body: JSON.stringify(command) }).catch(() => null);
  refusal.value = response?.ok ? undefined : ((await response?.text()) ?? 'The inspector cannot be reached.');
  return refusal.value === undefined;
}

export async function renderedSchema(tool: string, dialect: string): Promise<string> {
  return (await request(`/api/schema?${new URLSearchParams({ tool, for: dialect })}`)).text();
}

async function readUpdates(body: ReadableStream<BufferSource>): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const [first = '', ...others] = chunk.value.split('\n');
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? '';
    batch(() => lines.forEach((line) => apply(JSON.parse(line) as Update)));
  }
}

/** Follows the server for as long as it accepts this tab's token. */
export async function connect(): Promise<void> {
  takeToken();
  // A new address pasted into this tab changes only the fragment, which loads nothing.
  addEventListener('hashchange', () => takeToken() && location.reload());
  for (;;) {
    const response = await request('/api/updates').catch(() => null);
    if (response?.status === 401) return void (link.value = 'refused');
    if (response?.ok && response.body) {
      forgetAll();
      link.value = 'open';
      await readUpdates(response.body).catch(() => undefined);
    }
    link.value = 'lost';
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
