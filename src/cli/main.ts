#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { builtFile } from '../core/built-file.js';
import type { CallCommandOptions } from './call.js';
import type { ChatOptions } from './chat.js';
import type { EvalOptions } from './eval.js';
import type { GenerateOptions } from './generate.js';
import type { InitOptions } from './init.js';
import type { InspectOptions } from './inspect.js';
import type { LintOptions } from './lint.js';
import type { McpOptions } from './mcp.js';
import {
  type JsonOptions,
  type ModuleOptions,
  examples,
  list,
  numberFrom,
  withContext,
  withModel,
  withModule,
} from './options.js';
import type { SchemaOptions } from './schema.js';
import { EXIT } from './terminal/output.js';
import { runCommand, showFailure } from './terminal/run-command.js';
import type { TypesOptions } from './types.js';

// Each command loads its own code when it runs, so that none pays for another's dependencies.
const { version } = JSON.parse(readFileSync(builtFile('../package.json'), 'utf8')) as { version: string };

const program = new Command('toolwright')
  .description('Give language models tools.')
  .version(version)
  .showHelpAfterError('Add --help for usage and examples.')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? EXIT.ok : EXIT.unusable))
  .addHelpText('after', examples('init', `call src/tools.ts greet '{"name":"Ada"}'`, 'lint --help'))
  .addHelpText(
    'after',
    '\nExit codes: 0 done, 1 the call or check failed, 2 could not run, 3 not approved, 130 interrupted.',
  );

const JSON_FLAG = ['--json', 'print JSON'] as const;
const onModule = (name: string, description: string) => withModule(program.command(name).description(description));

program
  .command('init')
  .description('set up the project in this directory, and add a first toolset')
  .option('--dry-run', 'say what would change, and write nothing')
  .option(...JSON_FLAG)
  .addHelpText('after', examples('init', 'init --dry-run'))
  .action((options: InitOptions) => runCommand(options, async () => (await import('./init.js')).runInit(options)));

onModule('list', "show a module's tools and agents")
  .option(...JSON_FLAG)
  .addHelpText('after', examples('list src/tools.ts', "list src/tools.ts --json | jq '.tools[].name'"))
  .action((module: string, options: ModuleOptions & JsonOptions) =>
    runCommand(options, async () => (await import('./list.js')).runList(module, options)),
  );

withContext(onModule('call', 'call one tool, and show what a model would read'))
  .argument('<tool>', "the tool's name")
  .argument('[json]', 'its arguments: JSON, @file, or - for standard input', '{}')
  .option('-y, --yes', 'approve the call, if the tool needs approval')
  .option('--dry-run', 'validate and authorise the call, but do not run it')
  .option(...JSON_FLAG)
  .addHelpText(
    'after',
    examples(
      `call src/tools.ts greet '{"name":"Ada"}'`,
      `call src/tools.ts refund @refund.json --context '{"userId":"u1"}' --yes`,
    ),
  )
  .action((module: string, tool: string, json: string, options: CallCommandOptions) =>
    runCommand(options, async () => (await import('./call.js')).runCall(module, tool, json, options)),
  );

onModule('schema', 'print the tools as a provider is sent them')
  .addOption(
    new Option('-f, --for <provider>', 'whose format')
      .choices(['openai', 'openai-chat', 'anthropic', 'gemini', 'mcp'])
      .default('mcp'),
  )
  .option('--json', 'print errors as JSON too')
  .addHelpText('after', examples('schema src/tools.ts --for anthropic', 'schema src/tools.ts > tools.json'))
  .action((module: string, options: SchemaOptions) =>
    runCommand(options, async () => (await import('./schema.js')).runSchema(module, options)),
  );

onModule('types', "write the types of the tools' arguments and results, for a web page")
  .requiredOption('-o, --out <file>', 'where to write')
  .option('--check', 'write nothing, and fail if the file is missing or stale')
  .addHelpText(
    'after',
    examples('types src/agent.ts --out web/tools.gen.ts', 'types src/app.module.ts --out web/tools.gen.ts --check'),
  )
  .action((module: string, options: TypesOptions) =>
    runCommand({}, async () => (await import('./types.js')).runTypes(module, options)),
  );

onModule('lint', 'find what a provider would reject or a model would misread')
  .option('--against <file>', 'fail on a breaking change since this saved output of schema')
  .option('--strict', 'fail on warnings too')
  .option('--ignore <rules>', 'rules to pass over, with commas between', list)
  .option(...JSON_FLAG)
  .addHelpText('after', examples('lint src/tools.ts', 'lint src/tools.ts --against tools.json --strict'))
  .action((module: string, options: LintOptions) =>
    runCommand(options, async () => (await import('./lint.js')).runLint(module, options)),
  );

withContext(withModel(onModule('chat', 'talk to a model that has the tools')))
  .option('--json', 'print each event as a line of JSON')
  .addHelpText(
    'after',
    examples(
      'chat src/tools.ts --model gpt-5-mini',
      'chat src/tools.ts --model qwen3 --base-url http://localhost:11434/v1',
      'chat src/agents.ts --export support',
    ),
  )
  .action((module: string, options: ChatOptions) =>
    runCommand(options, async () => (await import('./chat.js')).runChat(module, options)),
  );

withContext(withModel(onModule('inspect', 'see, call and chat with the tools in a local web page')))
  .option('--port <number>', 'the port, on loopback (default: any free one)', numberFrom(0, 65535))
  .option('--json', 'print the address as JSON')
  .addHelpText('after', examples('inspect src/tools.ts', 'inspect src/tools.ts --model gpt-5-mini --port 4000'))
  .action((module: string, options: InspectOptions) =>
    runCommand(options, async () => (await import('./inspect.js')).runInspect(module, options)),
  );

withContext(onModule('mcp', 'serve the tools to MCP clients, over stdio or HTTP'))
  .option('--name <name>', "what clients call the server (default: the module's name)")
  .option('--http', 'serve over HTTP rather than stdio')
  .option('--port <number>', 'the port, or 0 for any free one (default: 3333)', numberFrom(0, 65535))
  .option('--host <address>', 'the address; any but loopback needs $TOOLWRIGHT_MCP_TOKEN (default: 127.0.0.1)')
  .option('--allow-host <names>', 'the other names that clients reach it by, with commas between', list)
  .option('--client-approval', "over HTTP, let the client's user approve calls")
  .option('--json', 'print the address as JSON')
  .addHelpText('after', examples('mcp src/tools.ts', 'mcp src/tools.ts --http --port 8080'))
  .action((module: string, options: McpOptions) =>
    runCommand(options, async () => (await import('./mcp.js')).runMcp(module, options)),
  );

withContext(withModel(onModule('eval', 'measure how often a model makes the right calls, or gives the right answers')))
  .argument('<cases>', 'a YAML or JSON Lines file of questions, with expected calls or answers')
  .option('--repeat <times>', 'ask each question this many times', numberFrom(1, 1000), 1)
  .option('--concurrency <requests>', 'the most requests at once', numberFrom(1, 256), 4)
  .option('--min <percent>', 'fail below this share of right cases', numberFrom(0, 100), 100)
  .option('--allow-writes', 'in cases with an answer, also run tools that are not readOnly')
  .option(...JSON_FLAG)
  .addHelpText('after', '\nA case:\n  - question: Say hello to Ada\n    tool: greet\n    arguments: { name: Ada }')
  .addHelpText('after', examples('eval src/tools.ts cases.yaml --model gpt-5-mini --repeat 5 --min 90'))
  .action((module: string, cases: string, options: EvalOptions) =>
    runCommand(options, async () => (await import('./eval.js')).runEval(module, cases, options)),
  );

program
  .command('generate')
  .description("write toolwright.gen.ts, which gives compiled code its tools' schemas")
  .argument('[paths...]', 'files and directories to look in (default: the whole project, less its tests)')
  .option('-p, --project <path>', 'the tsconfig, or its directory (default: tsconfig.json, or each Nest app)')
  .option('-o, --out <file>', 'where to write (default: toolwright.gen.ts in the source root)')
  .option('--each', 'write one module for each path, inside it')
  .option('--check', 'write nothing, and fail if the module is missing or stale')
  .option('-w, --watch', 'write again whenever a source file changes')
  .addHelpText('after', examples('generate', 'generate --check', 'generate src/tools --out src/tools/schemas.gen.ts'))
  .action(async (paths: string[], options: GenerateOptions) => {
    const { runGenerate } = await import('./generate.js');
    runGenerate(paths, options);
  });

program.parseAsync().catch((error: unknown) => {
  showFailure(error);
  process.exitCode = EXIT.unusable;
});
