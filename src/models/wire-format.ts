import type { ModelRequest, ModelResponse } from '../core/model.js';
import type { Send } from './exchange.js';
import type { Target } from './profiles/profile.js';

export type WireFormat = (request: ModelRequest, target: Target, send: Send) => Promise<ModelResponse>;
