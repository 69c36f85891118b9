// Given "toolwright/plugin", the Nest CLI looks for "toolwright/plugin/plugin" first, and finds this.
export { before } from './transformer.js';
export { ReadonlyVisitor } from './visitor.js';
