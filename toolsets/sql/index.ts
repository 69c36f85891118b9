import { registerSchemas } from './toolwright.gen.js';

export type { Column, QueryResult, SqlAccess, SqlLimits, Table, TableDescription } from './connection.js';
export type { SqlDatabase } from './database.js';
export type { SheetFiles, SheetReading, SheetSource } from './files/options.js';
export type { SqlToolsOptions } from './options.js';
export type { TableList } from './results.js';
export { SqlTools } from './sql-tools.js';

registerSchemas();
