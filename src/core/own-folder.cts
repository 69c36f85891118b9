/** This file's folder, which an ES module could not name without `import.meta`. A bundle may have none. */
export const ownFolder = (): string => (typeof __dirname === 'string' ? __dirname : '');
