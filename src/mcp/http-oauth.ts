import { isRecord, type MaybePromise } from '../core/json.js';
import { ToolwrightError, type Tool } from '../index.js';

/** Checks access tokens, by their signature and issuer or by asking the authorisation server. */
export interface TokenVerifier {
  /** Gives a genuine token's claims, as a JWT or an introspection has them. Throwing, or nothing, refuses it. */
  verify(token: string): MaybePromise<object | null | undefined>;
}

/** What an OAuth resource server says of itself, and asks of a token. */
export interface ResourceOptions {
  /** The endpoint's public URL. */
  resource: string;
  /** The issuers that clients get their tokens from. */
  authorizationServers: readonly string[];
  /** What a token's `aud` must hold; `resource` by default. */
  audience?: string;
  /** What every request needs. */
  scopes?: readonly string[];
  /** What a call to this tool needs as well. */
  toolScopes?: (tool: Tool) => readonly string[];
}

export type Claims = Record<string, unknown>;

const SCOPE = /^[!#-[\]-~]+$/;

const invalid = (problem: string) => new ToolwrightError('invalid_option', `oauth: ${problem}.`);

function webUrl(text: string, option: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.hash && !url.search) return url;
  throw invalid(`${option} holds "${text}". Give a whole URL with no query, such as https://api.example.com/mcp`);
}

const withoutSlash = (text: unknown) => String(text).replace(/\/$/, '');

/** The rules of RFC 9728 and RFC 6750 for one endpoint. */
export class ProtectedResource {
  readonly url: URL;
  readonly metadataPath: string;
  readonly metadata: object;

  constructor(private readonly options: ResourceOptions) {
    const { resource, authorizationServers: servers, scopes } = options;
    this.url = webUrl(resource, 'resource');
    if (!Array.isArray(servers) || servers.length === 0) throw invalid('list an issuer in authorizationServers');
    for (const server of options.authorizationServers) webUrl(server, 'authorizationServers');
    this.scopesFor([]);
    this.metadataPath = `/.well-known/oauth-protected-resource${withoutSlash(this.url.pathname)}`;
    this.metadata = {
      resource,
      authorization_servers: servers,
      scopes_supported: scopes,
      bearer_methods_supported: ['header'],
    };
  }

  /** The claims of a token that is genuine, current and meant for this server. */
  async claimsOf(authorization: string | undefined, verifier: TokenVerifier): Promise<Claims | undefined> {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    const claims = token && (await verifier.verify(token));
    if (!isRecord(claims)) return undefined;
    const { active = true, exp = Infinity, nbf = 0, aud = [] } = claims;
    const now = Date.now() / 1000;
    const audience = withoutSlash(this.options.audience ?? this.options.resource);
    const isOurs = [aud].flat().some((it) => withoutSlash(it) === audience);
    return active === true && Number(nbf) <= now && now < Number(exp) && isOurs ? claims : undefined;
  }

  scopesFor(tools: Tool[]): string[] {
    const { scopes = [], toolScopes = () => [] } = this.options;
    const needed = [...new Set([...scopes, ...tools.flatMap((tool) => toolScopes(tool))])];
    const illegal = needed.find((scope) => !SCOPE.test(scope));
    if (illegal === undefined) return needed;
    throw invalid(`"${illegal}" is no scope. List each by itself, with no spaces or quotes`);
  }

  /** A `WWW-Authenticate` header. */
  challenge(error?: 'invalid_token' | 'insufficient_scope', scopes = this.scopesFor([])): string {
    const fields = { error, scope: scopes.join(' '), resource_metadata: this.url.origin + this.metadataPath };
    const given = Object.entries(fields).flatMap(([name, value]) => (value ? [`${name}="${value}"`] : []));
    return `Bearer ${given.join(', ')}`;
  }
}

export function grants({ scope, scp }: Claims, needed: string[]): boolean {
  const granted = [scope ?? scp ?? []].flat().flatMap((it) => (typeof it === 'string' ? it.split(' ') : []));
  return needed.every((it) => granted.includes(it));
}
