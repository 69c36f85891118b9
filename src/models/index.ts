// What adapters to other models and runners share with the built-in wire formats.
export { argumentsToReplay, attachmentLabel, observedFinish } from './calls.js';
export { chatAttachments } from './chat-request.js';
export { Failure, cutReply, sendFailure } from './model-errors.js';
export { Relay, type StreamListener } from './relay.js';
export { wirePart as responsesPart } from './responses-request.js';
export { backOff, retryDelay } from './transport.js';
