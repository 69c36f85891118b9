// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { AdminOrdersService } from "./orders/admin-orders.service.js";
import { OrdersService } from "./orders/orders.service.js";
import { RefundDto } from "./orders/refund.dto.js";
import { PageTools } from "./support/page.tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(AdminOrdersService, "AdminOrdersService", {
    "revenue": {
      parameters: [],
      returns: {"type":"number"},
      written: [],
    },
  });
  register(OrdersService, "OrdersService", {
    "list": {
      parameters: [
        JSON.parse('{"name":"status","optional":true,"schema":{"type":"string","enum":["delivered","late"],"description":"Only the orders in this state."}}'),
      ],
      returns: JSON.parse('{"type":"array","items":{"type":"object","properties":{"id":{"type":"number"},"customer":{"type":"string"},"item":{"type":"string"},"cents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]},"refundedCents":{"type":"number"}},"required":["id","customer","item","cents","status","refundedCents"]}}'),
      returnType: JSON.parse('{"type":"array","items":{"type":"object","properties":{"cents":{"type":"number"},"customer":{"type":"string"},"id":{"type":"number"},"item":{"type":"string"},"refundedCents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]}},"required":["cents","customer","id","item","refundedCents","status"]}}'),
      written: ["status"],
    },
    "find": {
      parameters: [
        {"name":"id","schema":{"type":"number"}},
      ],
      returns: JSON.parse('{"type":"object","properties":{"id":{"type":"number"},"customer":{"type":"string"},"item":{"type":"string"},"cents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]},"refundedCents":{"type":"number"}},"required":["id","customer","item","cents","status","refundedCents"]}'),
      returnType: JSON.parse('{"type":"object","properties":{"cents":{"type":"number"},"customer":{"type":"string"},"id":{"type":"number"},"item":{"type":"string"},"refundedCents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]}},"required":["cents","customer","id","item","refundedCents","status"]}'),
      written: ["id"],
    },
    "refund": {
      parameters: [
        {"name":"args","schema":{"type":"object","properties":{"orderId":{"type":"number"},"cents":{"type":"number","description":"How much to pay back."},"reason":{"type":"string"}},"required":["orderId","cents","reason"],"additionalProperties":false,"instanceOf":RefundDto}},
        {"name":"ctx","context":true},
      ],
      returns: JSON.parse('{"type":"object","properties":{"id":{"type":"number"},"customer":{"type":"string"},"item":{"type":"string"},"cents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]},"refundedCents":{"type":"number"}},"required":["id","customer","item","cents","status","refundedCents"]}'),
      returnType: JSON.parse('{"type":"object","properties":{"cents":{"type":"number"},"customer":{"type":"string"},"id":{"type":"number"},"item":{"type":"string"},"refundedCents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]}},"required":["cents","customer","id","item","refundedCents","status"]}'),
      written: ["",""],
    },
  });
  register(PageTools, "PageTools", {
    "ask": {
      parameters: [
        {"name":"question","schema":{"type":"string"}},
        JSON.parse('{"name":"choices","schema":{"type":"array","items":{"type":"string"},"description":"A few short answers to offer as buttons. The customer may also write their own."}}'),
      ],
      returns: {"type":"object","properties":{"answer":{"type":"string"}},"required":["answer"]},
      returnType: {"type":"object","properties":{"answer":{"type":"string"}},"required":["answer"]},
      written: ["question","choices"],
    },
    "setTheme": {
      parameters: [
        {"name":"theme","schema":{"type":"string","enum":["light","dark"]}},
      ],
      returns: {"type":"object","properties":{"previous":{"type":"string","enum":["light","dark"]}},"required":["previous"]},
      returnType: {"type":"object","properties":{"previous":{"type":"string","enum":["dark","light"]}},"required":["previous"]},
      written: ["theme"],
    },
  });
  true satisfies $Same<$Method<(typeof AdminOrdersService.prototype & $Lacking)["revenue"], never>, { count: "0"; parameters: {  }; result: `${number}` }, "AdminOrdersService.revenue has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof OrdersService.prototype & $Lacking)["list"], 0>, $b40e8f56259c, "OrdersService.list has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof OrdersService.prototype & $Lacking)["find"], 0>, $78549749079b, "OrdersService.find has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof OrdersService.prototype & $Lacking)["refund"], 0>, $6dc6dc6f4017, "OrdersService.refund has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof PageTools.prototype & $Lacking)["ask"], 0 | 1>, $fbedb3b72ec2, "PageTools.ask has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof PageTools.prototype & $Lacking)["setTheme"], 0>, $41813eb3446d, "PageTools.setTheme has changed. Run `npx toolwright generate`.">;
}

const checks = {
  canary: (keepsItsName: unknown): unknown => keepsItsName,
};

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods, checks };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}

type $Same<Now, Then, Message> = [Now] extends [Then] ? ([Then] extends [Now] ? true : Message) : Message;
type $Lacking = Record<string, undefined>;
type $Method<Method, Shown extends number> = Method extends (...parameters: infer P) => infer Result
  ? { count: `${P["length"]}`; parameters: { [I in Shown]: $Shape<P[I]> }; result: $Shape<Result> }
  : never;
type $Shape<T> = unknown extends T ? "unknown"
  : T extends void ? "undefined"
  : T extends string ? (T extends object ? `'${string}'` : `'${T}'`)
  : T extends number | bigint ? (T extends object ? `${number}` : `${T}`)
  : T extends boolean ? (T extends true ? "true" : "false")
  : T extends null ? "null"
  : T extends Function | symbol ? "no data"
  : T extends PromiseLike<unknown> ? $Shape<Awaited<T>>
  : T extends readonly unknown[] ? ("0" extends keyof T ? $Tuple<T> : { items: $Shape<T[number]> })
  : T extends { toJSON(...parameters: never): infer Json } ? { json: $Shape<Json> }
  : T extends Iterable<infer Item> | AsyncIterable<infer Item> ? { yields: $Shape<Item> }
  : T extends { pipe: Function; forEach(next: (item: infer Item) => void, ...others: never): unknown } ? { emits: $Shape<Item> }
  : { keys: `${keyof $Fields<T> & (string | number)}`; fields: $Fields<T> };
type $Tuple<T extends readonly unknown[]> = { items: $Shape<T[number]>; at: $Fields<Pick<T, keyof T & `${number}`>> };
type $Fields<T> = { [K in keyof T as K extends symbol ? never : T[K] extends Function | undefined ? never : K]: $Shape<T[K]> };
type $e10356747c3c = { cents: `${number}`; customer: `'${string}'`; id: `${number}`; item: `'${string}'`; refundedCents: `${number}`; status: "'delivered'" | "'late'" };
type $9d1d0dd625c5 = { items: { fields: $e10356747c3c; keys: "cents" | "customer" | "id" | "item" | "refundedCents" | "status" } };
type $b40e8f56259c = { count: "0" | "1"; parameters: { 0: "'delivered'" | "'late'" | "undefined" }; result: $9d1d0dd625c5 };
type $78549749079b = { count: "1"; parameters: { 0: `${number}` }; result: { fields: $e10356747c3c; keys: "cents" | "customer" | "id" | "item" | "refundedCents" | "status" } };
type $cd0d4210c139 = { fields: { cents: `${number}`; orderId: `${number}`; reason: `'${string}'` }; keys: "cents" | "orderId" | "reason" };
type $6dc6dc6f4017 = { count: "2"; parameters: { 0: $cd0d4210c139 }; result: { fields: $e10356747c3c; keys: "cents" | "customer" | "id" | "item" | "refundedCents" | "status" } };
type $fbedb3b72ec2 = { count: "2"; parameters: { 0: `'${string}'`; 1: { items: `'${string}'` } }; result: { fields: { answer: `'${string}'` }; keys: "answer" } };
type $41813eb3446d = { count: "1"; parameters: { 0: "'dark'" | "'light'" }; result: { fields: { previous: "'dark'" | "'light'" }; keys: "previous" } };
