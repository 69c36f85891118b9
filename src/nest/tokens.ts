import { Inject } from '@nestjs/common';

export const AGENT_TOKEN_PREFIX = 'ToolwrightAgent:';

/**
 * The provider token of an agent that `forFeature` declares.
 *
 * @example
 * const agent = app.get<Agent>(getAgentToken('support'));
 */
export function getAgentToken(name: string): string {
  return AGENT_TOKEN_PREFIX + name;
}

/**
 * The provider token of the default model or, given a name, of that one agent's model.
 *
 * @example
 * Test.createTestingModule({ imports: [AppModule] }).overrideProvider(getModelToken()).useValue(scriptedModel(['Hi']));
 */
export function getModelToken(agentName?: string): string {
  return agentName === undefined ? 'ToolwrightModel' : `ToolwrightModel:${agentName}`;
}

/**
 * Injects an agent that `forFeature` declares.
 *
 * @example
 * constructor(\@InjectAgent('support') private readonly agent: Agent) {}
 */
export function InjectAgent(name: string): PropertyDecorator & ParameterDecorator {
  return Inject(getAgentToken(name));
}
