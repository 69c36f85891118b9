/** Where libsql is. It is loaded only in the child process. */
export const driverPath = (): string => require.resolve('libsql');
