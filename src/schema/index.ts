// What integrations share with the schema layer, beyond the public API.
export { toGeminiSchema } from './dialects/gemini.js';
export { toPortableSchema } from './dialects/portable.js';
export { memoise } from './memoise.js';
export { mapSubschemas } from '../core/map-subschemas.js';
export { isDto } from './dto/fields.js';
export { WireTypes, inputOfStandard, transformed, type Leniency } from './dto/wire-types.js';
export { formatIssues } from './issues.js';
export { withoutNull } from './nullable.js';
export type { MethodSignature, ParameterSignature, TypeSchema } from './signature.js';
export { inlineRef, typesOf } from './subschemas.js';
export { withoutPaths } from './omit.js';
