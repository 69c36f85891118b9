import type { IncomingMessage } from 'node:http';
import { Catch, ForbiddenException, Inject, UnauthorizedException } from '@nestjs/common';
import type { ArgumentsHost, CanActivate, ExecutionContext, HttpException, Provider, Type } from '@nestjs/common';
import { BaseExceptionFilter, HttpAdapterHost } from '@nestjs/core';
import { messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { ToolwrightError, type Tool, type ToolGuard, type ToolRegistry } from '../index.js';
import { ProtectedResource, grants, type Claims, type ResourceOptions, type TokenVerifier } from '../mcp/http-oauth.js';
import { logger } from './failure.js';

/** Makes `forMcp` an OAuth resource server. A token's claims become `request.user`, unless a guard sets that. */
export interface McpOAuthOptions extends ResourceOptions {
  /** A class gets its dependencies from `imports`. */
  verifier: TokenVerifier | Type<TokenVerifier>;
}

const CLAIMS = Symbol('claims');
const VERIFIER = Symbol('verifier');

type BearerRequest = Pick<IncomingMessage, 'headers'> & { user?: unknown; [CLAIMS]?: Claims };

class InsufficientScope extends ForbiddenException {
  constructor(readonly scopes: string[]) {
    super(`This needs the scope "${scopes.join(' ')}".`);
  }
}

/** Admits the requests whose token is for this endpoint, and has the scopes for what they ask. */
export class BearerAuth {
  constructor(
    readonly resource: ProtectedResource,
    private readonly verifier: TokenVerifier,
    private readonly host: HttpAdapterHost,
  ) {}

  /** On the adapter itself, since no prefix, version or guard of the application may apply. */
  publishMetadata(): void {
    const adapter = this.host.httpAdapter as HttpAdapterHost['httpAdapter'] | null;
    adapter?.get(this.resource.metadataPath, (_: unknown, response: unknown) => {
      adapter.setHeader(response, 'access-control-allow-origin', '*');
      adapter.reply(response, this.resource.metadata, 200);
    });
  }

  async admit(request: BearerRequest): Promise<true> {
    const claims = await this.resource
      .claimsOf(request.headers.authorization, this.verifier)
      .catch((error: unknown) => {
        logger.warn(`An access token was refused: ${messageOf(error)}`);
      });
    if (!claims) throw new UnauthorizedException();
    this.#demand(claims, []);
    request[CLAIMS] = claims;
    request.user ??= claims;
    return true;
  }

  /** A 403 lets the client ask its user for more. The guard that it gives holds nested calls to the same scopes. */
  authorise(request: BearerRequest, body: unknown, tools: ToolRegistry): ToolGuard {
    const claims = request[CLAIMS] ?? {};
    const names = [body]
      .flat()
      .map((it) => isRecord(it) && it.method === 'tools/call' && isRecord(it.params) && it.params.name);
    const called = tools.tools.filter(({ name }) => names.includes(name));
    this.#demand(claims, called);
    return ({ tool }) => grants(claims, this.resource.scopesFor([tool])) || 'The access token lacks a scope for this.';
  }

  #demand(claims: Claims, tools: Tool[]): void {
    const scopes = this.resource.scopesFor(tools);
    if (!grants(claims, scopes)) throw new InsufficientScope(scopes);
  }
}

export class BearerGuard implements CanActivate {
  constructor(@Inject(BearerAuth) private readonly auth: BearerAuth) {}

  canActivate(context: ExecutionContext): Promise<boolean> {
    return this.auth.admit(context.switchToHttp().getRequest());
  }
}

/** Tells a refused client how to get in, whichever guard refused it. */
@Catch(UnauthorizedException, ForbiddenException)
export class ChallengeFilter extends BaseExceptionFilter {
  constructor(
    @Inject(BearerAuth) private readonly auth: BearerAuth,
    @Inject(HttpAdapterHost) private readonly host: HttpAdapterHost,
  ) {
    super();
  }

  override catch(refusal: HttpException, host: ArgumentsHost): void {
    const [{ headers }, response] = host.getArgs<[BearerRequest, unknown]>();
    // A global guard that merely says no to a stranger makes a 403, on which no client would sign in.
    const exception = headers.authorization ? refusal : new UnauthorizedException();
    const { resource } = this.auth;
    const challenge =
      exception instanceof InsufficientScope
        ? resource.challenge('insufficient_scope', exception.scopes)
        : exception.getStatus() === 401 && resource.challenge(headers.authorization ? 'invalid_token' : undefined);
    if (challenge) {
      this.host.httpAdapter.setHeader(response, 'www-authenticate', challenge);
      this.host.httpAdapter.appendHeader(response, 'access-control-expose-headers', 'www-authenticate');
    }
    super.catch(exception, host);
  }
}

export function oauthProviders({ verifier, ...options }: McpOAuthOptions): Provider[] {
  const resource = new ProtectedResource(options);
  const useFactory = (made: Partial<TokenVerifier> | undefined, host: HttpAdapterHost) => {
    if (made?.verify) return new BearerAuth(resource, made as TokenVerifier, host);
    throw new ToolwrightError('invalid_option', 'oauth: give a verifier, an object or class with verify(token).');
  };
  return [
    { provide: VERIFIER, ...(typeof verifier === 'function' ? { useClass: verifier } : { useValue: verifier }) },
    { provide: BearerAuth, inject: [VERIFIER, HttpAdapterHost], useFactory },
  ];
}
