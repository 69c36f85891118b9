import type * as Library from 'node-llama-cpp' with { 'resolution-mode': 'import' };

export type LlamaLibrary = typeof Library;
