// The line before a result, which tells the model of arguments that an approver has changed.
import type { JsonObject } from '../core/json.js';
import { removeSecrets } from '../core/secrets.js';

export const editNote = (name: string, edit: JsonObject): string =>
  `[The user changed the arguments of ${name} to ${removeSecrets(JSON.stringify(edit))}]`;

/** Finds one at the start of a text, with the tool's name and the arguments' JSON. */
export const EDIT_NOTE = /^\[The user changed the arguments of (\S*) to ([^\n]*)\]\n/;
