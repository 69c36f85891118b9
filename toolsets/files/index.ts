import { registerSchemas } from './toolwright.gen.js';

export { FileTools } from './file-tools.js';
export type { FileLimits, FileToolsOptions, FolderOptions } from './options.js';
export type { Workspace } from './workspace.js';
export { WritableFileTools } from './writable-file-tools.js';

registerSchemas();
