// A toolset as TypeScript compiles it with emitDecoratorMetadata, made in a loop so that it can have any size.
import { tool } from 'toolwright';
import { Type } from 'class-transformer';
import * as is from 'class-validator';
import { toolDescription, toolName } from './overhead/workloads.js';

export function dto(fields) {
  const Dto = class {};
  for (const [name, decorators] of Object.entries(fields)) Reflect.decorate(decorators, Dto.prototype, name);
  return Dto;
}

export function orderDto() {
  const Address = dto({
    street: [is.IsString(), is.MinLength(2)],
    city: [is.IsString()],
    zip: [is.Matches(/^\d{5}$/)],
  });
  return dto({
    customer: [is.IsString(), is.Length(1, 40)],
    quantity: [is.IsInt(), is.Min(1), is.Max(100)],
    priority: [is.IsIn(['low', 'high'])],
    gift: [is.IsBoolean()],
    tags: [is.IsArray(), is.IsString({ each: true })],
    address: [is.IsObject(), is.ValidateNested(), Type(() => Address)],
  });
}

/** Each tool has DTO classes of its own. */
export function orderTools(count, placeOrder) {
  class OrderTools {}
  for (let index = 0; index < count; index++) {
    const decorators = [tool(toolDescription(index)), Reflect.metadata('design:paramtypes', [orderDto()])];
    const method = { value: async (order) => placeOrder(order) };
    Object.defineProperty(
      OrderTools.prototype,
      toolName(index),
      Reflect.decorate(decorators, OrderTools.prototype, toolName(index), method),
    );
  }
  return OrderTools;
}
