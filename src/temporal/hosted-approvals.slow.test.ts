import { Agent, hostedMcpTool } from 'toolwright';
import { output, serve } from '../models/fixtures/loopback.js';
import { pendingOf, useCluster } from './fixtures/cluster.js';

const cluster = useCluster();
const ask = (id, name) => ({ type: 'mcp_approval_request', id, server_label: 'wiki', name, arguments: '{}' });

test('a hosted call waits across workers, beside one that onApproval allows', async () => {
  const server = await serve([output([ask('a', 'read'), ask('b', 'edit')]), 'Done']);
  const onApproval = ({ name }) => name === 'read' || undefined;
  const tools = [hostedMcpTool({ serverLabel: 'wiki', serverUrl: 'https://example.com/mcp', onApproval })];
  const { start, replaceWorker } = await cluster.deploy(new Agent({ name: 'Main', model: server.openai(), tools }));
  const run = await start('Go.', { stream: false });
  const pending = await pendingOf(run);
  expect(pending).toMatchObject([{ name: 'wiki__edit' }]);

  await replaceWorker();
  expect(await pendingOf(run)).toEqual(pending);
  await run.approve(pending[0].id);
  expect((await run.result()).output).toBe('Done');
  const approved = server.bodies().map(({ input }) => input.filter(({ approve }) => approve).length);
  expect(approved).toEqual([0, 2]);
});
