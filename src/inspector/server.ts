import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { hasBearerToken } from '../cli/bearer-token.js';
import { builtFile } from '../core/built-file.js';
import { messageOf } from '../core/errors.js';
import { createGate } from '../core/host-gate.js';
import { listen } from '../core/listen.js';
import { ToolwrightError } from '../index.js';
import { COMMANDS, type Command } from './protocol.js';
import { SAFE_HEADERS } from './safe-headers.js';
import type { Workbench } from './workbench.js';

const LARGEST_COMMAND = 5_000_000;
const ASSET_FOLDER = builtFile('inspector');

const objectionTo = createGate({}, 'own');

/** These hold no data, so they need no token. */
const ASSETS = new Map([
  ['/', { file: 'index.html', type: 'text/html' }],
  ['/main.js', { file: 'main.js', type: 'text/javascript' }],
  ['/main.css', { file: 'main.css', type: 'text/css' }],
  ['/icon.svg', { file: 'icon.svg', type: 'image/svg+xml' }],
]);

interface Reply {
  status: number;
  /** A function gives a body that never ends. */
  body?: string | Buffer | ((response: ServerResponse) => void);
  type?: string;
}

async function readCommand(request: IncomingMessage): Promise<Command> {
  const invalid = (fault: string) => new ToolwrightError('invalid_command', `The command ${fault}.`);
  if (!(Number(request.headers['content-length']) <= LARGEST_COMMAND)) throw invalid('must be at most 5 MB');
  const command = Object(await json(request).catch(() => undefined)) as Record<string, unknown>;
  const [, fields] = Object.entries(COMMANDS).find(([type]) => type === command.type) ?? [];
  if (!fields) throw invalid(`must be JSON whose type is one of: ${Object.keys(COMMANDS).join(', ')}`);
  for (const [field, type] of Object.entries(fields)) {
    if (typeof command[field] !== type) throw invalid(`needs a ${type} as "${field}"`);
  }
  return command as Command;
}

async function replyTo(request: IncomingMessage, workbench: Workbench, token: string): Promise<Reply> {
  if (objectionTo(request)) return { status: 403, body: 'Only its own page, on loopback, may use the inspector.' };
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
  const asset = request.method === 'GET' && ASSETS.get(pathname);
  if (asset) return { status: 200, body: await readFile(join(ASSET_FOLDER, asset.file)), type: asset.type };
  if (!hasBearerToken(request, token))
    return { status: 401, body: 'Open the address that toolwright inspect printed.' };

  switch (`${request.method ?? ''} ${pathname}`) {
    case 'GET /api/updates': {
      const body = (response: ServerResponse) => {
        const unfollow = workbench.follow((update) => response.write(`${JSON.stringify(update)}\n`));
        response.once('close', unfollow);
      };
      return { status: 200, body, type: 'application/x-ndjson' };
    }
    case 'GET /api/schema': {
      const rendered = workbench.render(searchParams.get('tool') ?? '', searchParams.get('for') ?? '');
      return { status: 200, body: JSON.stringify(rendered), type: 'application/json' };
    }
    case 'POST /api/commands':
      workbench.obey(await readCommand(request));
      return { status: 204 };
    default:
      return { status: 404, body: 'There is nothing here.' };
  }
}

const failure = (error: unknown): Reply => ({
  status: error instanceof ToolwrightError ? 400 : 500,
  body: messageOf(error),
});

function send(response: ServerResponse, { status, body, type = 'text/plain' }: Reply): void {
  response.writeHead(status, { ...SAFE_HEADERS, 'content-type': `${type}; charset=utf-8` });
  if (typeof body === 'function') body(response);
  else response.end(body);
}

/**
 * Serves the page on loopback. The address has the token in its fragment, which browsers send to no server. The page
 * returns it in a header, because a cookie would go to every other port of this host as well.
 */
export async function serveInspector(workbench: Workbench, port: number): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString('base64url');
  const answer = async (request: IncomingMessage, response: ServerResponse) =>
    send(response, await replyTo(request, workbench, token).catch(failure));
  const server = await listen(answer, { port }).catch((cause: unknown) => {
    const message = `Cannot listen on port ${port}: ${messageOf(cause)}. Give another --port, or none for any free one.`;
    throw new ToolwrightError('port_unavailable', message, { cause });
  });
  return { url: `http://127.0.0.1:${server.port}/#token=${token}`, close: () => void server.close() };
}
