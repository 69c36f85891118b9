export * from './attachments.js';
export * from './calls.js';
export * from './fields.js';
export * from './reasoning.js';
export * from './roles.js';
