import { ToolContext, tool, toolset } from '../../src/index.js';
import { Interpreter, type CodeToolsOptions } from './interpreter.js';

/**
 * Lets a model run JavaScript that can reach nothing but the tools you give it.
 *
 * @example
 * const tools = extractTools(new CodeTools({ tools: extractTools(new OrderTools(repository)) }));
 */
@toolset({ instructions: (self: CodeTools, ctx) => self.interpreter.guidance(self, ctx) })
export class CodeTools {
  private readonly interpreter: Interpreter;

  constructor(options: CodeToolsOptions = {}) {
    this.interpreter = new Interpreter(options);
  }

  /** @param code Plain JavaScript, with no types. It may await. You get back what it returns or logs. */
  @tool(
    'Run JavaScript, to compute or to reshape data. There are no imports, files, network, timers or Intl, ' +
      'and nothing is kept between runs.',
    {
      name: 'run_javascript',
      details: (self: CodeTools) => self.interpreter.describeTools(),
      resumable: true,
      // The interpreter applies its own limits, and says which calls took effect when one is reached.
      timeoutMs: Infinity,
      maxResultLength: Infinity,
    },
  )
  runJavascript(code: string, ctx?: ToolContext): Promise<string> {
    return this.interpreter.run(code, ctx ?? new ToolContext());
  }
}
