import { importPeer } from '../core/optional-peer.js';

const SERVER = '@modelcontextprotocol/server';
const CLIENT = '@modelcontextprotocol/client';

export type ServerSdk = Awaited<ReturnType<typeof loadServer>>;
export type ClientSdk = Awaited<ReturnType<typeof loadClient>>;

export const loadServer = () => importPeer(SERVER, 'An MCP server', () => import('@modelcontextprotocol/server'));

export const loadStdioServer = () =>
  importPeer(SERVER, 'An MCP server', () => import('@modelcontextprotocol/server/stdio'));

export const loadNodeAdapter = () =>
  importPeer('@modelcontextprotocol/node', 'An MCP server over HTTP', () => import('@modelcontextprotocol/node'));

export const loadClient = () => importPeer(CLIENT, 'connectMcp', () => import('@modelcontextprotocol/client'));

export const loadStdioClient = () =>
  importPeer(CLIENT, 'connectMcp', () => import('@modelcontextprotocol/client/stdio'));
