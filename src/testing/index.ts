export { recordModel, type RecordedTurn, type Recording, type RecordingModel } from './recording.js';
export { replayModel, type ReplayModel, type ReplayOptions } from './replay-model.js';
export type { Script, ScriptedCall, ScriptedTurn } from './script.js';
export { scriptedModel, type ScriptedModel, type ScriptedModelOptions, type ScriptedReply } from './scripted-model.js';
export type { Fault } from './server-delivery.js';
export { testContext, type TestContext, type TestContextInit } from './test-context.js';
export {
  startTestServer,
  type ServerReply,
  type ServerRequest,
  type ServerTurn,
  type TestServer,
  type TestServerOptions,
} from './test-server.js';
