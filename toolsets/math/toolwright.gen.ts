// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { MathTools } from "./math-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(MathTools, "MathTools", {
    "add": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "subtract": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "multiply": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "divide": {
      parameters: [
        {"name":"a","schema":{"type":"number"}},
        {"name":"b","schema":{"type":"number"}},
      ],
      returns: {"type":"number"},
      written: ["a","b"],
    },
    "calculate": {
      parameters: [
        {"name":"expression","schema":{"type":"string","description":"Such as \"(12.5 + 3) * 2^10\". It may use + - * / ^ % (remainder), pi, e, sqrt, abs,\nround(x, places), floor, ceil, min, max, sum, mean, ln, log10, log(x, base), exp, factorial, and sin, cos, tan in radians."}},
      ],
      returns: {"type":"string"},
      written: ["expression"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
