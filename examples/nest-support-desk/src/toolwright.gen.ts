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
        {"name":"status","optional":true,"schema":{"type":"string","enum":["delivered","late"],"description":"Only the orders in this state."}},
      ],
      returns: {"type":"array","items":{"type":"object","properties":{"id":{"type":"number"},"customer":{"type":"string"},"item":{"type":"string"},"cents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]},"refundedCents":{"type":"number"}},"required":["id","customer","item","cents","status","refundedCents"]}},
      returnType: {"type":"array","items":{"type":"object","properties":{"cents":{"type":"number"},"customer":{"type":"string"},"id":{"type":"number"},"item":{"type":"string"},"refundedCents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]}},"required":["cents","customer","id","item","refundedCents","status"]}},
      written: ["status"],
    },
    "find": {
      parameters: [
        {"name":"id","schema":{"type":"number"}},
      ],
      returns: {"type":"object","properties":{"id":{"type":"number"},"customer":{"type":"string"},"item":{"type":"string"},"cents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]},"refundedCents":{"type":"number"}},"required":["id","customer","item","cents","status","refundedCents"]},
      returnType: {"type":"object","properties":{"cents":{"type":"number"},"customer":{"type":"string"},"id":{"type":"number"},"item":{"type":"string"},"refundedCents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]}},"required":["cents","customer","id","item","refundedCents","status"]},
      written: ["id"],
    },
    "refund": {
      parameters: [
        {"name":"args","schema":{"type":"object","properties":{"orderId":{"type":"number"},"cents":{"type":"number","description":"How much to pay back."},"reason":{"type":"string"}},"required":["orderId","cents","reason"],"additionalProperties":false,"instanceOf":RefundDto}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"object","properties":{"id":{"type":"number"},"customer":{"type":"string"},"item":{"type":"string"},"cents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]},"refundedCents":{"type":"number"}},"required":["id","customer","item","cents","status","refundedCents"]},
      returnType: {"type":"object","properties":{"cents":{"type":"number"},"customer":{"type":"string"},"id":{"type":"number"},"item":{"type":"string"},"refundedCents":{"type":"number"},"status":{"type":"string","enum":["delivered","late"]}},"required":["cents","customer","id","item","refundedCents","status"]},
      written: ["",""],
    },
  });
  register(PageTools, "PageTools", {
    "ask": {
      parameters: [
        {"name":"question","schema":{"type":"string"}},
        {"name":"choices","schema":{"type":"array","items":{"type":"string"},"description":"A few short answers to offer as buttons. The customer may also write their own."}},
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
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
