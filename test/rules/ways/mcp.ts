import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { serveTransport } from 'toolwright/mcp';

/** The official client, whose user is asked for approvals. */
export async function throughMcp({ tools, caller, call, yesOrNo }) {
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const serving = await serveTransport(tools, serverSide, { context: caller.context });
  const client = new Client({ name: 'rules', version: '1' }, { capabilities: { elicitation: {} } });
  client.setRequestHandler('elicitation/create', ({ params: { message } }) => {
    const shown = JSON.parse(message.slice(message.indexOf('{')));
    return { action: 'accept', content: { approve: yesOrNo(shown) } };
  });
  try {
    await client.connect(clientSide);
    return await client.callTool({ name: call.name, arguments: call.args });
  } finally {
    await client.close();
    await serving.close();
  }
}
