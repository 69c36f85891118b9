export { MemoryStore } from '../index.js';
export { PostgresStore, type PostgresPool } from './postgres-store.js';
export type { SqlStoreOptions } from './sql-store.js';
export { SqliteStore } from './sqlite-store.js';
