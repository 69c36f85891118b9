import { RequestMethod, VersioningType } from '@nestjs/common';
import * as keys from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { VersionValue } from '@nestjs/common/interfaces/index.js';
import type { ApplicationConfig, ModulesContainer } from '@nestjs/core';
import type { Module } from '@nestjs/core/injector/module.js';
import type { RoutePathMetadata } from '@nestjs/core/router/interfaces/route-path-metadata.interface.js';
import { RoutePathFactory } from '@nestjs/core/router/route-path-factory.js';
import { ToolwrightError } from '../../core/errors.js';
import type { Constructor } from '../../core/json.js';
import type { ParameterSignature, TypeSchema } from '../../schema/index.js';
import type { Wrapper } from '../instances.js';
import { templatesOf, type Template } from './template.js';

export type Part = 'path' | 'query' | 'body';

/** A parameter that an HTTP client fills. */
export interface ClientParameter {
  index: number;
  part: Part;
  /** Absent when it takes the whole part. */
  key: string | undefined;
  pipes: object[];
  /** As in `@Body({ schema })`. */
  schema: unknown;
}

/** An argument of a route's tool, and its place in the request. */
export interface Slot extends ParameterSignature {
  part: Part;
  /** Absent when it is the whole part. */
  key: string | undefined;
  schema: TypeSchema;
  /** The handler's own name and class for it. */
  declared?: { name: string; Class: Constructor | undefined };
}

const PARTS: Record<string, Part | undefined> = {
  [RouteParamtypes.PARAM]: 'path',
  [RouteParamtypes.QUERY]: 'query',
  [RouteParamtypes.BODY]: 'body',
};

const UNFIT_PARAMETERS: Record<string, string | undefined> = {
  [RouteParamtypes.FILE]: 'takes an upload',
  [RouteParamtypes.FILES]: 'takes an upload',
  [RouteParamtypes.RAW_BODY]: 'takes a raw body',
  [RouteParamtypes.NEXT]: 'passes its request on with @Next()',
  [RouteParamtypes.RESPONSE]: 'writes its own response with @Res(), without { passthrough: true }',
};

const UNFIT_RESPONSES = {
  [keys.SSE_METADATA]: 'streams events',
  [keys.RENDER_METADATA]: 'renders a page',
  [keys.REDIRECT_METADATA]: 'redirects',
};

const handlerOf = (controller: Constructor, name: string) =>
  Reflect.get(controller.prototype as object, name) as object;

export const isRoute = (controller: Constructor, name: string): boolean =>
  Reflect.hasMetadata(keys.METHOD_METADATA, handlerOf(controller, name));

export function unfitRoute(origin: string, reason: string): ToolwrightError {
  const remedy = 'Make a tool of a method that takes and returns JSON, such as the service method behind it.';
  return new ToolwrightError('unsupported_route', `${origin} cannot be a tool: it ${reason}. ${remedy}`);
}

/** What Nest's decorators say of one handler. */
export class Route {
  readonly controller: Constructor;
  readonly handler: object;
  readonly origin: string;
  readonly method: string;
  readonly parameters: ClientParameter[] = [];
  /** The positions of all parameters that Nest fills. */
  readonly decorated = new Set<number>();

  constructor(
    private readonly wrapper: Wrapper,
    readonly name: string,
    private readonly modules: ModulesContainer,
  ) {
    this.controller = wrapper.metatype as Constructor;
    this.handler = handlerOf(this.controller, name);
    this.origin = `${this.controller.name}.${name}`;
    this.method = RequestMethod[this.read(keys.METHOD_METADATA) as RequestMethod];
    for (const [key, reason] of Object.entries(UNFIT_RESPONSES)) {
      if (this.read(key)) throw unfitRoute(this.origin, reason);
    }
    this.readParameters();
  }

  read(key: string, from = this.handler): unknown {
    return Reflect.getMetadata(key, from);
  }

  /** Every path that leads to it. The prefix and versions are only settled once the application starts. */
  templates(config?: ApplicationConfig): Template[] {
    const { metatype } = this.wrapper.host as Module;
    const modulePath = [keys.MODULE_PATH + this.modules.applicationId, keys.MODULE_PATH]
      .map((key) => this.read(key, metatype) as string | undefined)
      .find((path) => path !== undefined);
    const factory = new RoutePathFactory(config as ApplicationConfig);
    const shared: RoutePathMetadata | undefined = config && {
      globalPrefix: config.getGlobalPrefix(),
      versioningOptions: config.getVersioning(),
      methodVersion: this.version(config),
    };
    const pathsOf = (target: object) => [this.read(keys.PATH_METADATA, target) ?? '/'].flat() as string[];
    const method = this.read(keys.METHOD_METADATA) as RequestMethod;
    return pathsOf(this.controller)
      .flatMap((ctrlPath) => pathsOf(this.handler).map((methodPath) => ({ ctrlPath, methodPath })))
      .flatMap((paths) => factory.create({ ...shared, ...paths, modulePath }, method))
      .flatMap(templatesOf);
  }

  /** The headers that choose its version. A custom extractor is left to read the caller's. */
  versionHeaders(config: ApplicationConfig): Record<string, string> {
    const options = config.getVersioning();
    const version = [this.version(config)].flat().find((it) => typeof it === 'string');
    if (version === undefined) return {};
    if (options?.type === VersioningType.HEADER) return { [options.header.toLowerCase()]: version };
    return options?.type === VersioningType.MEDIA_TYPE ? { accept: `application/json;${options.key}${version}` } : {};
  }

  private version(config: ApplicationConfig): VersionValue | undefined {
    const own = this.read(keys.VERSION_METADATA) ?? this.read(keys.VERSION_METADATA, this.controller);
    return (own as VersionValue | undefined) ?? config.getVersioning()?.defaultVersion;
  }

  private readParameters(): void {
    type Written = Record<string, { index: number; data?: unknown; pipes?: object[]; schema?: unknown }>;
    const written = (Reflect.getMetadata(keys.ROUTE_ARGS_METADATA, this.controller, this.name) ?? {}) as Written;
    const passesThrough: unknown = Reflect.getMetadata(keys.RESPONSE_PASSTHROUGH_METADATA, this.controller, this.name);
    for (const [id, { index, data, pipes = [], schema }] of Object.entries(written)) {
      const [kind = ''] = id.split(':');
      const reason = passesThrough && kind === String(RouteParamtypes.RESPONSE) ? undefined : UNFIT_PARAMETERS[kind];
      if (reason) throw unfitRoute(this.origin, reason);
      this.decorated.add(index);
      const part = PARTS[kind];
      if (part)
        this.parameters.push({ index, part, key: data && typeof data === 'string' ? data : undefined, pipes, schema });
    }
    this.parameters.sort((a, b) => a.index - b.index);
  }
}
