/** This file's directory, which an ES module could not name without `import.meta`. */
export function directory(): string {
  return __dirname;
}
