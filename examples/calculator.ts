// A class of tools, and an agent that uses them. The model is scripted, so this runs anywhere.
import { Agent, extractTools, tool } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

export class Calculator {
  @tool('Add two numbers.', { readOnly: true })
  add(a: number, b: number): number {
    return a + b;
  }

  @tool('Multiply two numbers.', { readOnly: true })
  multiply(a: number, b: number): number {
    return a * b;
  }
}

// For a real model, give its name or localModel() instead.
const model = scriptedModel([
  { toolCalls: [{ name: 'add', args: { a: 19, b: 23 } }] },
  { toolCalls: [{ name: 'multiply', args: { a: 42, b: 3 } }] },
  'It is 126.',
]);
const agent = new Agent({ name: 'Maths', model, tools: extractTools(new Calculator()) });
const { messages, output } = await agent.run('What is (19 + 23) × 3?');

for (const message of messages) if (message.role === 'tool') console.log(`${message.name} gave ${message.content}`);
console.log(output);

// Output:
// add gave 42
// multiply gave 126
// It is 126.
