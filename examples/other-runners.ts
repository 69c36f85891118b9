// One class in the Vercel AI SDK's loop, then an AI SDK model in ours. The model is a scripted local server.
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, stepCountIs } from 'ai';
import { Agent, extractTools, tool } from 'toolwright';
import { aiSdkModel, toAiSdkTools } from 'toolwright/interop';
import { startTestServer } from 'toolwright/testing';

export class Units {
  @tool('Convert a temperature to Fahrenheit.', { readOnly: true })
  toFahrenheit(celsius: number): number {
    return celsius * 1.8 + 32;
  }
}

// Models often quote their numbers. The call is normalised in either loop.
const server = await startTestServer(({ toolResults: [result] }) =>
  result ? `It is ${result} °F.` : { toolCalls: [{ name: 'toFahrenheit', args: { celsius: '20' } }] },
);
const model = createOpenAICompatible({ name: 'local', baseURL: server.baseURL })('scripted');
const tools = extractTools(new Units());
const prompt = 'What is 20 °C in Fahrenheit?';

const theirs = await generateText({ model, prompt, tools: await toAiSdkTools(tools), stopWhen: stepCountIs(5) });
console.log(`Their loop: ${theirs.text}`);

const ours = await new Agent({ name: 'Units', model: aiSdkModel(model), tools }).run(prompt);
console.log('Our loop:', ours.output);

await server.close();

// Output:
// Their loop: It is 68 °F.
// Our loop: It is 68 °F.
