export type { Script, ScriptedCall, ScriptedTurn } from './script.js';
export { scriptedModel, type ScriptedModel, type ScriptedModelOptions, type ScriptedReply } from './scripted-model.js';
