import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function kill(child, signal = 'SIGKILL') {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

/**
 * A `temporal server start-dev` of our own, on loopback and with its version check off. With `database` it keeps its
 * state in that file, and can be restarted.
 */
export async function startDevServer({ database, config = {} } = {}) {
  const port = await freePort();
  const address = `127.0.0.1:${port}`;
  const values = Object.entries({ 'frontend.enableServerVersionCheck': false, ...config });
  const args = [
    ...['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port), '--log-level', 'never'],
    ...(database ? ['--db-filename', database, '--sqlite-pragma', 'journal_mode=WAL'] : []),
    ...values.flatMap(([key, value]) => ['--dynamic-config-value', `${key}=${JSON.stringify(value)}`]),
  ];
  const env = { ...process.env, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
  let child;
  const killOnExit = () => child.kill('SIGKILL');

  async function start() {
    child = spawn('temporal', args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
    await once(child, 'spawn').catch((cause) => {
      throw new Error("This needs Temporal's command-line tool, temporal, on the PATH.", { cause });
    });
    for (const deadline = Date.now() + 120_000; ; await sleep(200)) {
      const connection = Connection.lazy({ address, channelArgs: { 'grpc.max_receive_message_length': -1 } });
      try {
        await connection.workflowService.describeTaskQueue({ namespace: 'default', taskQueue: { name: 'ready' } });
        return connection;
      } catch (cause) {
        await connection.close();
        if (child.exitCode !== null || Date.now() > deadline) throw new Error('Temporal did not start.', { cause });
      }
    }
  }

  const connection = await start();
  process.once('exit', killOnExit);
  return {
    address,
    client: new Client({ connection }),
    get pid() {
      return child.pid;
    },
    async restart() {
      await kill(child);
      await (await start()).close();
    },
    async stop() {
      process.off('exit', killOnExit);
      await connection.close();
      await kill(child);
    },
  };
}
