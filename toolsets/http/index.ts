import { registerSchemas } from './toolwright.gen.js';

export { isPublicAddress } from './address.js';
export { ApiError } from './api-answer.js';
export type { ApiKey, ApiToolsOptions } from './api-client.js';
export { ApiTools, type ApiRequest } from './api-tools.js';
export type { Network } from './connection.js';
export { HttpTools, type HttpToolsOptions } from './http-tools.js';
export type { OpenApiDocument } from './openapi/read.js';
export { openApiTools, type OpenApiOperation, type OpenApiOptions, type OpenApiTools } from './openapi/tools.js';
export type { Page } from './page-reader.js';

registerSchemas();
