// What integrations share with the pipeline, beyond the public API.
export { failure, refusal, toError } from './failure.js';
export { OUTCOME_UNKNOWN } from '../core/errors.js';
export { withoutGuidance } from './guidance.js';
export { confineResult, confining } from './confine.js';
export { isCutOff, jsonIn, uncutTextOf } from './success.js';
