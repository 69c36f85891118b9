// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { HttpTools } from "./http-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(HttpTools, "HttpTools", {
    "fetchUrl": {
      parameters: [
        {"name":"url","schema":{"type":"string","description":"A full http or https URL."}},
        {"name":"fields","optional":true,"schema":{"type":"array","items":{"type":"string"},"description":"For JSON, the paths to keep, such as \"total\", \"items.name\" (of every item) or \"items.0\"."}},
        {"name":"offset","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"Where to go on, when a result's note says that there is more.","minimum":0}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"object","properties":{"url":{"type":"string","description":"Where the redirects ended."},"title":{"type":"string"},"text":{"type":"string"},"note":{"type":"string","description":"Says what is missing, and how to get it."}},"required":["url","text"],"description":"What `fetch_url` gives."},
      returnType: {"type":"object","properties":{"note":{"type":"string"},"text":{"type":"string"},"title":{"type":"string"},"url":{"type":"string"}},"required":["text","url"]},
      written: ["url","fields","offset","ctx"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
