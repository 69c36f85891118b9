// A ToolContext parameter tells a tool about its call and its user. The model never sees it, and cannot set it.
import { Agent, ToolContext, extractTools, tool } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

export class Notes {
  @tool('Save a note.')
  save(text: string, ctx: ToolContext<{ userId: string }>): string {
    console.log(`${ctx.agentName}, turn ${ctx.iteration}: ${ctx.toolName}("${text}") for ${ctx.context.userId}`);
    console.log(`call ${ctx.callId}, trace ${ctx.traceId}, span ${ctx.spanId}`);
    return 'Saved.';
  }
}

const model = scriptedModel([{ toolCalls: [{ name: 'save', args: { text: 'Buy tea' } }] }, 'Noted.']);
const agent = new Agent({ name: 'Secretary', model, tools: extractTools(new Notes()) });
await agent.run('Remind me to buy tea.', { context: { userId: 'u1' } });

// Output:
// Secretary, turn 1: save("Buy tea") for u1
// call call_…, trace …, span …
