export const FIRST_CALL = { tool: 'greet', args: '{"name":"Ada"}' };

export const TSCONFIG = {
  compilerOptions: {
    target: 'es2022',
    module: 'nodenext',
    strict: true,
    skipLibCheck: true,
    experimentalDecorators: true,
    emitDecoratorMetadata: true,
    types: ['node'],
    rootDir: 'src',
    outDir: 'dist',
  },
  include: ['src'],
};

export const firstToolset = (isNest: boolean): string => `\
${isNest ? "import { Injectable } from '@nestjs/common';\n" : ''}\
import { tool } from 'toolwright';

${isNest ? '@Injectable()\n' : ''}\
export class GreetingTools {
  /**
   * @param name Who to greet.
   * @param language The language to greet them in.
   */
  @tool('Greet a person by name, in English or Spanish.', { readOnly: true })
  greet(name: string, language: 'en' | 'es' = 'en'): string {
    return language === 'es' ? \`¡Hola, \${name}!\` : \`Hello, \${name}!\`;
  }
}
`;
