import { registerSchemas } from './toolwright.gen.js';

export { DocumentTools } from './document-tools.js';
export type { DocumentResults, Library } from './library.js';
export type { DocumentLimits, DocumentToolsOptions } from './options.js';
export type { Passage } from './passages.js';

registerSchemas();
