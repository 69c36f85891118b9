import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { installSelf, isInstalled } from './init/install.js';
import { type Plan, planInit } from './init/plan.js';
import { FIRST_CALL } from './init/templates.js';
import { loadModule } from './load-module.js';
import type { JsonOptions } from './options.js';
import { EXIT, colors, inline, print, printJson } from './terminal/output.js';

export interface InitOptions extends JsonOptions {
  dryRun?: boolean;
}

const { bold, cyan, dim, green } = colors;

/** `toolwright init`. */
export async function runInit({ json, dryRun = false }: InitOptions): Promise<number> {
  const plan = planInit();
  for (const { file, action, detail, text } of plan.changes) {
    if (text !== undefined && !dryRun) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { flag: action === 'created' ? 'wx' : 'w' });
    }
    if (!json)
      print(
        `${(text === undefined ? dim : green)(action.padEnd(7))} ${bold(inline(file))} ${dim(`· ${inline(detail)}`)}`,
      );
  }
  if (!dryRun && !isInstalled('toolwright')) installSelf();

  const module = plan.toolset.file.replaceAll(sep, '/');
  const isNew = plan.toolset.action === 'created' && !dryRun;
  const result = isNew ? await (await loadModule(module)).tools.call(FIRST_CALL.tool, FIRST_CALL.args) : undefined;
  const next = nextSteps(plan, module);
  if (json)
    printJson({ dryRun, changes: plan.changes.map(({ text, ...change }) => change), firstCall: result?.text, next });
  else if (dryRun) print(dim('Nothing was written.'));
  else {
    if (result) print('', cyan(`$ npx toolwright call ${module} ${FIRST_CALL.tool} '${FIRST_CALL.args}'`), result.text);
    print('', bold('Next'), ...next.map((step) => `  ${inline(step)}`));
  }
  return EXIT.ok;
}

function nextSteps({ isNest, needsCompiler, buildSteps, toolset }: Plan, module: string): string[] {
  return [
    `Talk to the tools: npx toolwright chat ${module} --model gpt-5-mini`,
    `See them in a browser: npx toolwright inspect ${module}`,
    ...(isNest && toolset.action === 'created'
      ? ["Add GreetingTools to a module's providers, and import ToolwrightModule from 'toolwright/nest'."]
      : []),
    ...(needsCompiler ? ['To build, add a compiler: npm install --save-dev typescript @types/node'] : []),
    ...buildSteps,
  ];
}
