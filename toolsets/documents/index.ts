import { registerSchemas } from './toolwright.gen.js';

export { DocumentTools } from './document-tools.js';
export type { DocumentResults, DocumentSettings, DocumentToolsOptions, Library } from './library.js';
export type { Passage } from './passages.js';

registerSchemas();
