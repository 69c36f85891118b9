import { UseInterceptors, type NestInterceptor } from '@nestjs/common';
import { INTERCEPTORS_METADATA } from '@nestjs/common/constants.js';
import { tap } from 'rxjs';
import type { Constructor } from '../../core/json.js';
import type { Invocation } from '../../index.js';
import { confineResult } from '../../registry/index.js';
import { visitOf, type Visit } from './checkpoint.js';
import { isRoute } from './route.js';

/** A handler's last interceptor. It changes nothing, since a cache above it would serve the change to real requests. */
const witness: NestInterceptor = {
  intercept(context, next) {
    const visit = visitOf(context);
    return visit ? next.handle().pipe(tap((value: unknown) => (visit.returned = value))) : next.handle();
  },
};

/** Lets a call learn what these handlers return. It counts only before the application registers its routes. */
export function witnessResults(controller: Constructor, names: Iterable<string>): void {
  const prototype = controller.prototype as object;
  for (const name of names) {
    const value = Reflect.get(prototype, name) as object;
    const interceptors = (Reflect.getMetadata(INTERCEPTORS_METADATA, value) ?? []) as unknown[];
    if (isRoute(controller, name) && !interceptors.includes(witness))
      UseInterceptors(witness)(prototype, name, { value });
  }
}

/** Holds a response to the handler's return type and `omit`, wherever interceptors have put the handler's value. */
export function confineResponse(body: unknown, call: Invocation, { returned, sent }: Visit): unknown {
  // A cache may have answered for the handler, and then the pipeline looks for the type in what it gave.
  if (returned === undefined || returned === null) return body;
  return confineResult(body, call, returned === sent ? undefined : returned);
}
