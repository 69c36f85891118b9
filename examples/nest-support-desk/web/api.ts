import type { Message } from './types.js';

export interface Session {
  name: string;
  model: string;
}

export interface History {
  id: string;
  messages: Message[];
  running: boolean;
}

export const isSignedIn = () => sessionStorage.getItem('token') !== null;

export function signOut(): void {
  sessionStorage.removeItem('token');
  location.replace(location.pathname);
}

/** `fetch` as the signed-in user. A refusal is thrown with the server's message. */
export const send: typeof fetch = async (url, init) => {
  const headers = new Headers(init?.headers);
  headers.set('authorization', `Bearer ${sessionStorage.getItem('token') ?? ''}`);
  const response = await fetch(url, { ...init, headers });
  if (response.ok) return response;
  if (response.status === 401 && isSignedIn()) signOut();
  const isJson = response.headers.get('content-type')?.includes('json');
  throw new Error(isJson ? ((await response.json()) as Error).message : await response.text());
};

const get = async <Result>(url: string) => (await send(url)).json() as Promise<Result>;
const post = (url: string, body: object = {}) =>
  send(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

export async function signIn(credentials: object): Promise<void> {
  const { token } = (await (await post('login', credentials)).json()) as { token: string };
  sessionStorage.setItem('token', token);
}

export const loadSession = () => get<Session>('session');
export const loadHistory = (id: string) => get<History>(`chat/${encodeURIComponent(id)}/messages`);
export const stopRun = (id: string) => post(`chat/${encodeURIComponent(id)}/stop`);
