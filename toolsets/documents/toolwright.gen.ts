// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { DocumentTools } from "./document-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(DocumentTools, "DocumentTools", {
    "searchDocuments": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"Words that the passage is likely to contain."}},
        {"name":"max_results","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":5,"description":"Most excerpts to return.","minimum":1,"maximum":20}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"object","properties":{"results":{"type":"array","items":{"type":"object","properties":{"source":{"type":"string","description":"The file, relative to the root."},"line":{"type":"number","description":"The line that the excerpt starts on."},"heading":{"type":"string","description":"The headings above it, such as `Returns > Damaged goods`."},"excerpt":{"type":"string"}},"required":["source","line","excerpt"],"description":"An excerpt of a document, with the place to cite."},"description":"The best first."},"note":{"type":"string","description":"Says what to try next, and what could not be searched."}},"required":["results"],"description":"What `search_documents` gives."},
      returnType: {"type":"object","properties":{"note":{"type":"string"},"results":{"type":"array","items":{"type":"object","properties":{"excerpt":{"type":"string"},"heading":{"type":"string"},"line":{"type":"number"},"source":{"type":"string"}},"required":["excerpt","line","source"]}}},"required":["results"]},
      written: ["query","max_results","ctx"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
