// An orchestrator that uses two other agents as tools. Neither has a tool that writes, so they work at the same time.
import { Agent } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

// The models are scripted, so this runs anywhere. For real ones, give a model's name instead.
const spanish = new Agent({
  name: 'Spanish translator',
  instructions: "Translate the user's text into Spanish.",
  model: scriptedModel(['Buenos días']),
});
const french = new Agent({
  name: 'French translator',
  instructions: "Translate the user's text into French.",
  model: scriptedModel(['Bonjour']),
});

const args = { input: 'Good morning' };
const orchestrator = new Agent({
  name: 'Orchestrator',
  instructions: 'Translate with your tools, never by yourself.',
  model: scriptedModel([
    {
      toolCalls: [
        { name: 'to_spanish', args },
        { name: 'to_french', args },
      ],
    },
    'In Spanish it is "Buenos días", and in French "Bonjour".',
  ]),
  tools: [
    spanish.asTool({ name: 'to_spanish', description: 'Translate text into Spanish.' }),
    french.asTool({ name: 'to_french', description: 'Translate text into French.' }),
  ],
});

const { messages, output, usage } = await orchestrator.run('Say "Good morning" in Spanish and French.');
for (const message of messages) if (message.role === 'tool') console.log(`${message.name}: ${message.content}`);
console.log(output);
console.log(`${usage.requests} model requests in all`);

// Output:
// to_spanish: Buenos días
// to_french: Bonjour
// In Spanish it is "Buenos días", and in French "Bonjour".
// 4 model requests in all
