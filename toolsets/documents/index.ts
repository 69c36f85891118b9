import { registerSchemas } from './toolwright.gen.js';

export { DocumentTools } from './document-tools.js';
export type { DocumentLimits, DocumentResults, DocumentToolsOptions, Library } from './library.js';
export type { Passage } from './passages.js';

registerSchemas();
