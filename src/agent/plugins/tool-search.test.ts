import { MemoryStore } from 'toolwright';
import { agentOf, calls, modes, resultsIn, stored, toolOf } from '../fixtures/harness.js';

const filler = (length) => Array.from({ length }, (_, index) => toolOf(`widget_${index}`, () => index));
const special = [
  toolOf('get_weather', () => 'Rain.'),
  toolOf('book_taxi', () => 'Booked.', { needsApproval: true }),
  toolOf('fire_taxi_driver', () => 'Fired.', { enabled: () => false }),
];
const shown = ({ model }) => model.requests.map(({ tools }) => tools.map(({ name }) => name));

describe.each(modes)('in a $mode run', ({ run, resume }) => {
  test('a model with a thousand tools sees the likeliest, finds more, and keeps them over a pause', async () => {
    const replies = [calls('get_weather', ['find_tools', { query: 'taxi' }]), calls(['book_taxi', {}, 'b']), 'Done.'];
    const agent = agentOf(replies, [...filler(1000), ...special], { handoffs: [agentOf([], [], { name: 'Sales' })] });
    const result = await resume(agent, stored((await run(agent, 'Weather?')).state), { b: true });
    const first = ['find_tools', 'transfer_to_sales', 'get_weather'];
    expect(shown(agent)).toEqual([first, [...first, 'book_taxi'], [...first, 'book_taxi']]);
    expect(resultsIn(result)).toEqual(['Rain.', 'You can now call:\n- book_taxi: book_taxi', 'Booked.']);
  });

  test('corrections of the model do not take the place of the question', async () => {
    const conversation = new MemoryStore().conversation('c', { maxMessages: 4 });
    const replies = ['Sunny.', 'Cloudy.', calls('widget_1'), 'Rain.'];
    const agent = agentOf(replies, [...filler(200), ...special], { mustCall: 'widget_1' });
    await run(agent, 'Weather?', { conversation });
    expect(shown(agent).at(-1)).toContain('get_weather');
    expect((await conversation.messages()).map(({ content }) => content)).toEqual(['Weather?', '', '1', 'Rain.']);
  });

  test.each([
    [128, undefined, 128],
    [129, undefined, 11],
    [20, { above: 5, limit: 3 }, 4],
    [200, { above: Infinity }, 200],
  ])('%i tools with toolSearch %j show as %i', async (count, toolSearch, expected) => {
    const agent = agentOf(['Done.'], filler(count), { toolSearch });
    await run(agent, 'Any widget.');
    expect(shown(agent)[0]).toHaveLength(expected);
  });

  test('the list stays bounded however much is found, and holds a forced tool', async () => {
    const searches = Array.from({ length: 8 }, (_, index) =>
      calls(['find_tools', { query: `widget ${index}0${index}` }]),
    );
    const agent = agentOf([...searches, 'Done.'], filler(1000), {
      toolSearch: { limit: 2 },
      modelSettings: { toolChoice: { name: 'widget_999' } },
    });
    await run(agent, 'Go.');
    expect(shown(agent)[0]).toEqual(['find_tools', 'widget_999']);
    expect(shown(agent).at(-1)).toContain('widget_707');
    expect(shown(agent).at(-1).length).toBeLessThanOrEqual(7);
  });
});
