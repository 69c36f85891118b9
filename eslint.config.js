import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** The folders of src/ that each inner layer may import. */
const innerLayers = {
  core: [],
  schema: ['core'],
  generator: ['core', 'schema'],
  models: ['core', 'schema'],
  registry: ['core', 'schema', 'tracing'],
  decorators: ['core', 'schema', 'registry'],
  agent: ['core', 'schema', 'registry', 'models', 'tracing'],
  tracing: ['core'],
};
const layers = Object.keys(innerLayers);
const tests = ['**/*.test.ts', 'test/**', '**/fixtures/**'];

const forbid = (files, regex, message) => ({
  files,
  ignores: tests,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ regex, message }] }] },
});

const innerRules = Object.entries(innerLayers).map(([layer, allowed]) => {
  const others = [...layers, 'testing', 'local', 'nest', 'mcp', 'interop', 'temporal', 'inspector', 'cli', 'stores'];
  const banned = others.filter((other) => other !== layer && !allowed.includes(other));
  const compiler = layer === 'generator' ? '' : '|^typescript';
  return forbid(
    [`src/${layer}/**`],
    `^(\\.\\./)+((${banned.join('|')})/|index\\.js)|^toolwright${compiler}`,
    `${layer}/ may import only: ${allowed.join(', ') || 'itself'}.`,
  );
});

export default defineConfig(
  globalIgnores(['**/dist', '**/coverage']),
  js.configs.recommended,
  tseslint.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-undef': 'off',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['**/*.gen.ts'], linterOptions: { reportUnusedDisableDirectives: 'off' } },
  { files: ['bench/**'], rules: { '@typescript-eslint/no-extraneous-class': 'off' } },
  { files: ['**/*.cts'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['**/*.js', '**/*.[cm]js', 'bench/**', ...tests], extends: [tseslint.configs.disableTypeChecked] },
  {
    files: tests,
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  forbid(
    ['src/*/**'],
    `^(\\.\\./)+(${layers.filter((layer) => layer !== 'core').join('|')})/(?!index\\.js|loop/loop\\.js)`,
    'Integrations use the public API and core/. The loop has an entry of its own, for sandboxes without Node.',
  ),
  innerRules,
  forbid(['toolsets/**'], '/src/(?!index\\.js|core/)', 'Toolsets use the public API and core/.'),
  forbid(
    ['toolsets/http/openapi/**'],
    '/src/(?!index\\.js|core/|schema/|decorators/sdk/(narrow|options))',
    'It shares only schema code and options with toolsFrom.',
  ),
  forbid(['examples/**'], '^(\\.\\./)+(src|toolsets)/', "Examples import 'toolwright', as users do."),
);
