import { registerSchemas } from './toolwright.gen.js';

export { MathTools, type MathToolsOptions } from './math-tools.js';

registerSchemas();
