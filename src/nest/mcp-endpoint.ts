import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { All, Controller, Inject, Req, Res, ServiceUnavailableException, UseFilters, UseGuards } from '@nestjs/common';
import type { CanActivate, ModuleMetadata, OnModuleDestroy, OnModuleInit, Type } from '@nestjs/common';
import { ApplicationConfig } from '@nestjs/core';
import { ToolwrightError, type ToolRegistry } from '../index.js';
import { createMcpHandler, type McpHandler, type McpHandlerOptions } from '../mcp/http-handler.js';
import { BearerAuth, BearerGuard, ChallengeFilter, oauthProviders, type McpOAuthOptions } from './mcp-oauth.js';
import type { ToolSource } from './options.js';
import { ToolwrightService } from './toolwright.service.js';

/** The options of `ToolwrightModule.forMcp`. */
export interface McpEndpointOptions
  extends
    Pick<ModuleMetadata, 'imports'>,
    Pick<McpHandlerOptions, 'name' | 'version' | 'instructions' | 'approve' | 'allowedHosts' | 'allowedOrigins'> {
  tools: readonly ToolSource[];
  /** `'mcp'` by default. */
  path?: string;
  /** Admits only OAuth access tokens that are meant for this endpoint, and tells clients where to get one. */
  oauth?: McpOAuthOptions;
  /** Guards of the route, after the global ones. Their dependencies come from `imports`. */
  guards?: (Type<CanActivate> | CanActivate)[];
  /** Other decorators of the route, such as `Roles('staff')`. */
  decorators?: ClassDecorator[];
  /** Serves the route although nothing guards it. */
  unguarded?: boolean;
}

type PlatformRequest = IncomingMessage & { raw?: IncomingMessage; body?: unknown };

interface FastifyReply {
  raw: ServerResponse;
  hijack(): void;
  getHeaders(): OutgoingHttpHeaders;
}

/** Fastify holds back its headers, such as those of CORS, until it sends the reply itself. */
function takeOver(response: ServerResponse | FastifyReply): ServerResponse {
  if (!('hijack' in response)) return response;
  response.hijack();
  for (const [name, value] of Object.entries(response.getHeaders())) {
    if (value !== undefined) response.raw.setHeader(name, value);
  }
  return response.raw;
}

/** Apart from the controller, which a request-scoped guard would deprive of its lifecycle hooks. */
class McpEndpoint implements OnModuleInit, OnModuleDestroy {
  private served?: { tools: ToolRegistry; handler: McpHandler };

  constructor(
    private readonly options: McpEndpointOptions,
    private readonly service: ToolwrightService,
    private readonly config: ApplicationConfig,
    private readonly auth?: BearerAuth,
  ) {}

  async onModuleInit(): Promise<void> {
    const { path = 'mcp', tools: sources, guards = [], unguarded, allowedHosts = [], ...settings } = this.options;
    const guardCount =
      guards.length + this.config.getGlobalGuards().length + this.config.getGlobalRequestGuards().length;
    if (guardCount === 0 && !this.auth && !unguarded) {
      const remedy = 'Pass oauth or guards, or unguarded: true if it is open on purpose or middleware checks callers.';
      throw new ToolwrightError('mcp_unauthenticated', `forMcp: anyone could call the tools at "${path}". ${remedy}`);
    }
    if (!(sources as unknown[] | undefined)?.length) {
      throw new ToolwrightError('no_tools', `forMcp: name the toolsets to serve at "${path}" in tools.`);
    }
    const tools = this.service.tools(...sources);
    const hosts = this.auth ? [this.auth.resource.url.host, ...allowedHosts] : allowedHosts;
    // So that an illegal scope fails at boot.
    this.auth?.resource.scopesFor([...tools]);
    this.auth?.publishMetadata();
    this.served = { tools, handler: await createMcpHandler(tools, { ...settings, allowedHosts: hosts }) };
  }

  async handle(request: PlatformRequest, response: ServerResponse | FastifyReply): Promise<void> {
    if (!this.served) throw new ServiceUnavailableException();
    const { body } = request;
    const guards = this.auth && [this.auth.authorise(request, body, this.served.tools)];
    const { context } = this.service.callOptions(request);
    await this.served.handler(request.raw ?? request, takeOver(response), { body, context, request, guards });
  }

  async onModuleDestroy(): Promise<void> {
    await this.served?.handler.close();
  }
}

/** An ordinary controller, so that middleware, guards, the global prefix and request scope all apply to it. */
export function mcpModuleParts(
  options: McpEndpointOptions,
): Pick<ModuleMetadata, 'imports' | 'providers' | 'controllers'> {
  const { path = 'mcp', guards = [], decorators = [], imports = [], oauth } = options;

  @Controller(path)
  class McpController {
    constructor(@Inject(McpEndpoint) private readonly endpoint: McpEndpoint) {}

    @All()
    handle(@Req() request: PlatformRequest, @Res() response: ServerResponse | FastifyReply): Promise<void> {
      return this.endpoint.handle(request, response);
    }
  }
  const bearer = oauth ? [UseGuards(BearerGuard), UseFilters(ChallengeFilter)] : [];
  for (const decorate of [...bearer, UseGuards(...guards), ...decorators]) decorate(McpController);

  const useFactory = (service: ToolwrightService, config: ApplicationConfig, auth?: BearerAuth) =>
    new McpEndpoint(options, service, config, auth);
  const inject = [ToolwrightService, ApplicationConfig, { token: BearerAuth, optional: true }];
  return {
    imports,
    controllers: [McpController],
    providers: [{ provide: McpEndpoint, inject, useFactory }, ...(oauth ? oauthProviders(oauth) : [])],
  };
}
