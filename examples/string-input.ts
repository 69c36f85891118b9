// A loose function that takes one string needs no schema: the model is shown { input: string }.
import { ToolRegistry, createFunctionTool } from 'toolwright';

const countWords = createFunctionTool((text: string) => text.match(/\S+/g)?.length ?? 0, {
  name: 'count_words',
  description: 'Count the words of a text.',
});

console.log(JSON.stringify(countWords.inputSchema.properties));
console.log((await new ToolRegistry([countWords]).call('count_words', { input: 'To be, or not to be' })).text);

// Output:
// {"input":{"type":"string"}}
// 6
