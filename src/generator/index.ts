export { generate, type Generated, type Target } from './generate.js';
export { Registrar } from './registrar.js';
export { SDK_TABLE_FILE } from '../schema/sdk-method.js';
export { GENERATED_HEADER, sameSchemas } from './render.js';
export { loadProject, type Project } from './project.js';
export { Embedder, type Embedding, type EmbedOptions } from './embed/embedder.js';
export type { Insertion } from './embed/insertions.js';
export { ts } from './compiler.js';
