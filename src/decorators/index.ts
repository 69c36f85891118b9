// What integrations share with the decorators, beyond the public API.
export { guidanceOf } from './toolset-guidance.js';
