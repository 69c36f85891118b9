// The order tools with plain signatures, built as an application builds them: toolwright generate, then tsc.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toolDescription, toolName } from './overhead/workloads.js';

const method = (index) => `
  @tool('${toolDescription(index)}')
  async ${toolName(index)}(order: {
    /** @minLength 1 @maxLength 40 */
    customer: string;
    /** @minimum 1 @maximum 100 @multipleOf 1 */
    quantity: number;
    priority: 'low' | 'high';
    gift: boolean;
    tags: string[];
    address: {
      /** @minLength 2 */
      street: string;
      city: string;
      /** @pattern ^\\d{5}$ */
      zip: string;
    };
  }) {
    return this.placeOrder(order);
  }`;

const compilerOptions = {
  target: 'es2023',
  module: 'nodenext',
  strict: true,
  skipLibCheck: true,
  experimentalDecorators: true,
  types: [],
};

/** Writes dist/COUNT/index.js, which exports `OrderTools`. */
export function buildTools(count) {
  const cwd = join(import.meta.dirname, 'dist', String(count));
  const node = (script, ...args) =>
    execFileSync(process.execPath, [join(import.meta.dirname, script), ...args], { cwd });
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(
    join(cwd, 'tools.ts'),
    `import { tool } from 'toolwright';
    export class OrderTools {
      constructor(private placeOrder: (order: object) => { confirmed: boolean; customer: string; total: number }) {}
      ${Array.from({ length: count }, (_, index) => method(index)).join('\n')}
    }`,
  );
  node('../dist/esm/cli/main.js', 'generate', '--out', 'toolwright.gen.ts');
  writeFileSync(
    join(cwd, 'index.ts'),
    `import { registerSchemas } from './toolwright.gen.js';
    export { OrderTools } from './tools.js';
    registerSchemas();`,
  );
  node('../node_modules/typescript/bin/tsc');
}
