export { legalHistory } from './legal-history.js';
export { markOrigin } from './origin.js';
export { withHistoryRecovery } from './recovery.js';
export {
  ALTERNATING,
  IMAGE_TYPES,
  MB,
  PDF,
  PLAIN_RULES,
  type HistoryRules,
  type Origin,
  type Recipient,
} from './rules.js';
