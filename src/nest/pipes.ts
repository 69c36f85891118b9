import { ValidationPipe, type ArgumentMetadata, type PipeTransform, type Type } from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import { ToolContext, ToolError, ToolwrightError, toJson, type Tool } from '../index.js';
import type { Enhancers } from './enhancers.js';
import type { Handler } from './handler.js';

/** The parts of a request that a call's arguments stand for. */
const ARGUMENT_PARTS: Record<string, ArgumentMetadata['type'] | undefined> = {
  [RouteParamtypes.BODY]: 'body',
  [RouteParamtypes.PARAM]: 'param',
};

type Decorated = Pick<ArgumentMetadata, 'type' | 'data'> & { index: number; pipes?: object[] };

/**
 * The call pipeline has validated and built each DTO already. A second pass would apply every `@Transform` twice, and
 * its whitelist would drop injected fields.
 */
const onlyValidates = (pipe: object): boolean =>
  (pipe as Partial<PipeTransform>).transform === ValidationPipe.prototype.transform;

const textOf = (value: unknown): string => JSON.stringify(toJson(value));

/** An id that a pipe has exchanged for its record still names what was approved. */
const isLookup = (given: unknown, piped: unknown): boolean =>
  (typeof given === 'string' || typeof given === 'number') && typeof piped === 'object';

function decoratedParameters({ source, origin }: Tool, { toolset }: Handler): Decorated[] {
  const metadata: unknown = source && Reflect.getMetadata(ROUTE_ARGS_METADATA, toolset, source.method);
  return Object.entries((metadata ?? {}) as Record<string, Decorated>).map(([key, parameter]) => {
    const type = ARGUMENT_PARTS[key.slice(0, key.indexOf(':'))];
    if (type) return { ...parameter, type };
    throw new ToolwrightError(
      'request_parameter',
      `${origin}: parameter ${parameter.index + 1} is decorated to come from the request, but the model would fill it. ` +
        'Remove the decorator, and use the inject option, a ToolContext parameter or a request-scoped toolset.',
    );
  });
}

/** Takes a tool's parameters through its pipes: global, class, method, and those given to `@Body()` or `@Param()`. */
export class Pipes {
  private readonly decorated: Decorated[];
  private readonly types: Type[];

  constructor(
    private readonly tool: Tool,
    handler: Handler,
    private readonly enhancers: Enhancers,
  ) {
    this.decorated = decoratedParameters(tool, handler);
    const types: unknown = tool.source && Reflect.getMetadata('design:paramtypes', handler.sample, tool.source.method);
    this.types = (types ?? []) as Type[];
  }

  get any(): boolean {
    return this.decorated.length > 0 || this.shared().length > 0;
  }

  async apply(parameters: unknown[], request: object | undefined): Promise<unknown[]> {
    const piped = [...parameters];
    for (const [index, value] of parameters.entries()) {
      if (value instanceof ToolContext) continue;
      const { pipes = [], ...described } = this.decorated.find((parameter) => parameter.index === index) ?? {};
      const metadata: ArgumentMetadata = { type: 'body', metatype: this.types[index], ...described };
      const approved = this.tool.needsApproval ? textOf(value) : undefined;
      for (const pipe of await this.enhancers.resolve<PipeTransform>([...this.shared(), ...pipes], request)) {
        const result: unknown = await pipe.transform(piped[index], metadata);
        if (!(pipe instanceof ValidationPipe)) piped[index] = result;
      }
      if (approved !== undefined && !isLookup(value, piped[index])) this.refuseChange(approved, textOf(piped[index]));
    }
    return piped;
  }

  /** Pipes run after guards, as on a route, and so after the approver or predicate has seen the value. */
  private refuseChange(approved: string, now: string): void {
    if (now === approved) return;
    const remedy = 'Give every argument, each in its final form.';
    const message = `${this.tool.name} did not run: a pipe changed an argument after it was checked for approval. ${remedy}`;
    throw new ToolError(message, { code: 'arguments_changed' });
  }

  /** A `ValidationPipe` on the tool itself may have groups of its own, so it still gets to refuse. */
  private shared(): object[] {
    return this.enhancers.list('pipes').filter((pipe) => !onlyValidates(pipe) || this.enhancers.declares(pipe));
  }
}
