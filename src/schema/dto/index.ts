export { isDto } from './fields.js';
export { toPlain } from './to-plain.js';
