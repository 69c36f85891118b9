import { samplingOf } from './sampling.js';

const qwen = { architecture: 'qwen3', name: 'Qwen3 4B' };
const thinking = { temperature: 0.6, topP: 0.95, topK: 20 };

test.each([
  ['Qwen3, thinking', {}, true, qwen, thinking],
  ['Qwen3, thinking at temperature 0', { temperature: 0 }, true, qwen, thinking],
  ['Qwen3, not thinking', {}, false, qwen, { temperature: 0.7, topP: 0.8, topK: 20 }],
  ['Qwen3 with settings', { temperature: 0, topP: 0.5 }, false, qwen, { temperature: 0, topP: 0.5, topK: 20 }],
  ['a model that always thinks', {}, false, { ...qwen, name: 'Qwen3-4B-Thinking-2507' }, thinking],
  ['another model', {}, false, { architecture: 'llama' }, {}],
])('samples %s', (_, settings, reasons, model, expected) => {
  expect(samplingOf(settings, reasons, model)).toEqual(expected);
});
