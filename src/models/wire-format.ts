import type { ModelRequest, ModelResponse } from '../core/model.js';
import type { Send } from './exchange.js';

/** Servers that speak one format still differ in what they accept. */
export type Vendor = 'openai' | 'gemini' | 'deepseek' | 'other';

export interface Target {
  model: string;
  vendor: Vendor;
}

export type WireFormat = (request: ModelRequest, target: Target, send: Send) => Promise<ModelResponse>;
