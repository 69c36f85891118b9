export { DEFAULT_LOCAL_MODEL, localModel, type LocalModel, type LocalModelOptions } from './local-model.js';
export type { DownloadProgress } from './weights.js';
