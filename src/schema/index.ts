// What integrations share with the schema layer, beyond the public API.
export { toGeminiSchema } from './dialects/gemini.js';
export { toPortableSchema } from './dialects/portable.js';
export { memoise } from './memoise.js';
export { mapSubschemas } from '../core/map-subschemas.js';
