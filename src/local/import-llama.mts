// node-llama-cpp has top-level await, so only a real import() loads it. An .mts file keeps one in the CommonJS build.
export const importLlama = () => import('node-llama-cpp');
