import type { ChatModelFunctions, ChatWrapper, GbnfJsonSchema } from 'node-llama-cpp' with {
  'resolution-mode': 'import',
};
import { ToolwrightError } from '../core/errors.js';
import { isRecord, type JsonSchema } from '../core/json.js';
import type { ModelRequest } from '../core/model.js';
import type { ToolSpec } from '../core/tool.js';
import type { LlamaLibrary } from './library.js';
import { toGrammarSchema } from './grammar-schema.js';

/** What the model may do in one request. */
export interface Turn {
  /** The tools that it reads about. */
  shown: ChatModelFunctions;
  /** The tools that it can call, with the schemas that decoding is held to. */
  callable: ChatModelFunctions | undefined;
  mustCall: boolean;
  mostCalls: number | undefined;
  /** The name of the tool whose arguments are the answer, when that has a schema. */
  answerTool: string | undefined;
}

export function planTurn({ tools, outputSchema, settings }: ModelRequest): Turn {
  const { toolChoice = 'auto', parallelToolCalls = true } = settings;
  const offered = toolChoice === 'none' ? [] : tools;
  const chosen = isRecord(toolChoice) ? offered.filter(({ name }) => name === toolChoice.name) : offered;
  const isForced = toolChoice !== 'auto' && toolChoice !== 'none';
  if (isForced && chosen.length === 0) {
    throw new ToolwrightError(
      'invalid_tool_choice',
      `localModel: no tool of this request matches toolChoice ${JSON.stringify(toolChoice)}. Add the tool, or change toolChoice.`,
    );
  }

  // A grammar holds either the text or the calls of a reply, so an answer with a schema is one more call.
  const answer = outputSchema ? [answerTool(outputSchema, tools)] : [];
  const callable = isForced ? chosen : [...chosen, ...answer];
  return {
    shown: functionsOf([...offered, ...answer], toShownSchema),
    callable: callable.length > 0 ? functionsOf(callable, toGrammarSchema) : undefined,
    mustCall: isForced || outputSchema !== undefined,
    // A model that wants another tool next, and cannot name it, would call the chosen one without end.
    mostCalls: parallelToolCalls && !isRecord(toolChoice) ? undefined : 1,
    answerTool: answer[0]?.name,
  };
}

/** Makes a prompt format describe the turn's real schemas and, where a call is due, begin the reply with one. */
export function steer({ LlamaText }: LlamaLibrary, format: ChatWrapper, { shown, mustCall }: Turn): ChatWrapper {
  const generateContextState: ChatWrapper['generateContextState'] = ({ chatHistory }) => {
    const state = format.generateContextState({ chatHistory, availableFunctions: shown, documentFunctionParams: true });
    if (!mustCall) return state;
    const { contextText, stopGenerationTriggers } = state;
    return { contextText, stopGenerationTriggers, noPrefixTrigger: { type: 'functionCall', inject: LlamaText() } };
  };
  return Object.assign(Object.create(format) as ChatWrapper, { generateContextState });
}

function answerTool(inputSchema: JsonSchema, tools: readonly ToolSpec[], name = 'final_answer'): ToolSpec {
  if (tools.some((tool) => tool.name === name)) return answerTool(inputSchema, tools, `${name}_`);
  return { name, description: 'Give the final answer, once you have all the facts that it needs.', inputSchema };
}

function functionsOf(tools: readonly ToolSpec[], convert: (schema: JsonSchema) => GbnfJsonSchema): ChatModelFunctions {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [name, { description, params: convert(inputSchema) }]),
  );
}

/** Formats that describe a tool as a TypeScript signature know a union only as `oneOf`. */
function toShownSchema(schema: JsonSchema): GbnfJsonSchema {
  return JSON.parse(JSON.stringify(schema).replaceAll(/([{,])"anyOf":\[/g, '$1"oneOf":[')) as GbnfJsonSchema;
}
