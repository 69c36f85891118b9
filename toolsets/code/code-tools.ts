import { CALLABLE } from '../../src/core/callable.js';
import { ToolContext, tool, toolset } from '../../src/index.js';
import { Interpreter, SCRIPT_POLICY, type CodeToolsOptions } from './interpreter.js';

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
    Object.assign(this, { [CALLABLE]: options.tools });
  }

  /** @param code JavaScript or TypeScript. It may await. You get back what it returns or logs. */
  @tool(
    'Run JavaScript, to compute or to reshape data. There are no imports, files, network, timers or Intl, ' +
      'and nothing is kept between runs.',
    { ...SCRIPT_POLICY, details: (self: CodeTools) => self.interpreter.describeTools() },
  )
  runJavascript(code: string, ctx?: ToolContext): Promise<string> {
    return this.interpreter.run(code, ctx ?? new ToolContext());
  }
}
