import { registerSchemas } from './toolwright.gen.js';

export { isPublicAddress } from './address.js';
export { ApiError, ApiTools, type ApiKey, type ApiRequest, type ApiToolsOptions } from './api-tools.js';
export type { Network } from './connection.js';
export { HttpTools, type HttpToolsOptions } from './http-tools.js';
export type { Page } from './page-reader.js';

registerSchemas();
