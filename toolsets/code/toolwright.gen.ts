// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { CodeTools } from "./code-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(CodeTools, "CodeTools", {
    "runJavascript": {
      parameters: [
        {"name":"code","schema":{"type":"string","description":"JavaScript or TypeScript. It may await. You get back what it returns or logs."}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["code","ctx"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
