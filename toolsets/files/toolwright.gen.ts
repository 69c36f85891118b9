// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { FileTools } from "./file-tools.js";
import { WritableFileTools } from "./writable-file-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(FileTools, "FileTools", {
    "listFiles": {
      parameters: [
        {"name":"path","optional":true,"defaulted":[[]],"schema":{"type":"string","default":".","description":"A folder, relative to the root."}},
        {"name":"glob","optional":true,"schema":{"type":"string","description":"Only paths that match, such as *.md at any depth, or src/*.ts in one folder."}},
        {"name":"offset","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"Entries to pass over, to continue a cut list.","minimum":0}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","glob","offset","ctx"],
    },
    "readFile": {
      parameters: [
        {"name":"path","schema":{"type":"string","description":"A file, relative to the root."}},
        {"name":"start_line","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":1,"description":"The first line to read.","minimum":1}},
        {"name":"end_line","optional":true,"schema":{"type":"integer","description":"The last line to read.","minimum":1}},
        {"name":"start_column","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":1,"description":"Where in the first line to start. Only for very long lines.","minimum":1}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","start_line","end_line","start_column","ctx"],
    },
    "searchFiles": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"The text to find, within one line."}},
        {"name":"path","optional":true,"defaulted":[[]],"schema":{"type":"string","default":".","description":"A folder or file, relative to the root."}},
        {"name":"glob","optional":true,"schema":{"type":"string","description":"Only files that match, such as *.ts."}},
        {"name":"regex","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"Whether the query is a JavaScript regular expression."}},
        {"name":"case_sensitive","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"Whether letter case must match."}},
        {"name":"offset","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"Matches to pass over, to continue a cut result.","minimum":0}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["query","path","glob","regex","case_sensitive","offset","ctx"],
    },
  });
  register(WritableFileTools, "WritableFileTools", {
    "writeFile": {
      parameters: [
        {"name":"path","schema":{"type":"string","description":"A file, relative to the root. Missing folders are made."}},
        {"name":"content","schema":{"type":"string","description":"The whole text of the file."}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","content","ctx"],
    },
    "editFile": {
      parameters: [
        {"name":"path","schema":{"type":"string","description":"A file, relative to the root."}},
        {"name":"old_text","schema":{"type":"string","description":"The exact text to replace, with enough around it to match only once."}},
        {"name":"new_text","schema":{"type":"string","description":"What to put in its place."}},
        {"name":"replace_all","optional":true,"defaulted":[[]],"schema":{"type":"boolean","default":false,"description":"Whether to replace every match."}},
        {"name":"ctx","context":true},
      ],
      returns: {"type":"string"},
      written: ["path","old_text","new_text","replace_all","ctx"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
