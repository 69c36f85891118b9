import { registerSchemas } from './toolwright.gen.js';

export { CodeTools } from './code-tools.js';
export { declareTools } from './declarations.js';
export type { CodeToolsOptions } from './interpreter.js';
export { ScriptError, type ScriptCall } from './report.js';
export { withScripts } from './with-scripts.js';

registerSchemas();
