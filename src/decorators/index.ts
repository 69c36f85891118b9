// What integrations share with the decorators, beyond the public API.
export { guidanceOf } from './toolset-guidance.js';
export { extractAdapted, type Reshape } from './extract-tools.js';
export type { Listing } from './declarations.js';
export { listMethods } from './listing.js';
