// The process that hosts the module. Node cannot forget a module, so each reload takes a new one.
import { chooseAgent } from '../../cli/choose-agent.js';
import { type LoadedModule, loadModule } from '../../cli/load-module.js';
import { messageOf } from '../../core/errors.js';
import type { Decision } from '../../index.js';
import { observeSpans } from '../../tracing/index.js';
import type { Catalog } from '../protocol.js';
import { describeTools } from './catalog.js';
import { faultOf } from './fault.js';
import { type JobLink, callTool, chatTurn } from './jobs.js';
import { trackFiles } from './loaded-files.js';
import type { HostOptions, Job, JobEnd, ToHost } from './messages.js';
import { inRun, untilToolsEnd } from './place.js';
import { recorder } from './recorder.js';
import { catchUp, hearAnswer, send } from './server-link.js';
import { noteSetbacks } from './setbacks.js';

const loadedFiles = trackFiles();
const running = new Map<string, { cancellation: AbortController; decide?: (decision: Decision) => void }>();
let perform: (job: Job, link: Omit<JobLink, 'context'>) => Promise<JobEnd>;

function describeAgent(loaded: LoadedModule, options: HostOptions): Catalog['agent'] {
  try {
    const { name, model } = chooseAgent(loaded, options);
    return { name, model: model.name };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

async function load(options: HostOptions): Promise<Catalog> {
  const loaded = await loadModule(options.file, options);
  observeSpans(recorder((span, prompt) => send({ type: 'span', span, prompt }), catchUp));
  noteSetbacks();
  const { context } = options;
  // Kept, because an embedded model takes long to load.
  let agent: ReturnType<typeof chooseAgent> | undefined;
  perform = async (job, link) =>
    job.kind === 'call'
      ? await callTool(loaded.tools, job.tool, job.args, { ...link, context })
      : await chatTurn((agent ??= chooseAgent(loaded, options)), job, { ...link, context });
  return { ...(await describeTools(loaded.tools.tools, context)), agent: describeAgent(loaded, options) };
}

async function start(runId: string, job: Job): Promise<void> {
  const cancellation = new AbortController();
  running.set(runId, { cancellation });
  const end = await inRun(runId, () =>
    perform(job, {
      signal: cancellation.signal,
      report: (progress) => send({ type: 'progress', runId, progress }),
      nextDecision: () => new Promise((decide) => running.set(runId, { cancellation, decide })),
    }).finally(() => cancellation.signal.aborted && untilToolsEnd().then(catchUp)),
  ).catch((error: unknown) => ({ error: faultOf(error) }));
  running.delete(runId);
  // A tool may have imported more.
  send({ type: 'files', files: loadedFiles() });
  send({ type: 'end', runId, end });
}

function fail(error: unknown): void {
  send({ type: 'files', files: loadedFiles() });
  send({ type: 'failed', error: faultOf(error) }, () => process.exit(1));
}

process.on('message', (message: ToHost) => {
  if (message.type === 'load') {
    load(message.options).then((catalog) => {
      send({ type: 'files', files: loadedFiles() });
      send({ type: 'loaded', catalog });
    }, fail);
  } else if (message.type === 'start') void start(message.runId, message.job);
  else if (message.type === 'answer') hearAnswer(message.id, message.value);
  else if (message.type === 'decide') running.get(message.runId)?.decide?.(message.decision);
  else running.get(message.runId)?.cancellation.abort();
});
process.on('uncaughtException', fail);
process.on('disconnect', () => process.exit());
