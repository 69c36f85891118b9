/** Where QuickJS is. It is loaded only in worker threads. */
export const enginePath = (): string => require.resolve('quickjs-emscripten');
