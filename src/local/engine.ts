import { availableParallelism } from 'node:os';
import type * as Library from 'node-llama-cpp' with { 'resolution-mode': 'import' };
import { ToolwrightError, messageOf } from '../core/errors.js';
import { importPeer } from '../core/optional-peer.js';
import type { LlamaLibrary } from './library.js';
import { findWeights, type DownloadOptions } from './weights.js';

export interface EngineOptions extends DownloadOptions {
  /** Tokens of prompt and reply together. By default as many as the model and the memory allow, up to 16,384. */
  contextSize?: number;
  /** CPU threads for inference; one for each physical core by default. */
  threads?: number;
  /** `false` keeps inference on the CPU. By default Metal, CUDA or Vulkan is used where it works. */
  gpu?: boolean;
}

/** A loaded model, with the one sequence whose evaluated tokens carry over from request to request. */
export interface Engine {
  library: LlamaLibrary;
  llama: Library.Llama;
  sequence: Library.LlamaContextSequence;
  /** The model's prompt format, with and without a spell of reasoning before the reply. */
  formats: Record<'direct' | 'reasoning', Library.ChatWrapper>;
}

const DEFAULT_CONTEXT_LIMIT = 16_384;

export async function startEngine(source: string, options: EngineOptions, signal?: AbortSignal): Promise<Engine> {
  const library = await importPeer('node-llama-cpp', 'localModel', async () => {
    const { importLlama } = await import('./import-llama.mjs');
    return importLlama();
  });
  // The binary comes first, so that nobody waits for gigabytes of weights that they cannot run.
  const llama = await startLlama(library, options);
  try {
    const modelPath = await findWeights(library, source, options, signal);
    const model = await llama.loadModel({ modelPath, loadSignal: signal });
    const context = await model.createContext({
      contextSize: options.contextSize ?? { max: DEFAULT_CONTEXT_LIMIT },
      threads: options.threads ?? Math.min(llama.cpuMathCores, availableParallelism()),
    });
    const formats = { direct: formatOf(library, model, false), reasoning: formatOf(library, model, true) };
    return { library, llama, sequence: context.getSequence(), formats };
  } catch (cause) {
    await llama.dispose();
    signal?.throwIfAborted();
    if (cause instanceof ToolwrightError) throw cause;
    throw new ToolwrightError(
      'model_load_failed',
      `localModel: could not load ${source} (${messageOf(cause)}). Check that it is a complete GGUF file, and that it fits in memory with its contextSize.`,
      { cause },
    );
  }
}

async function startLlama(library: LlamaLibrary, { gpu, threads }: EngineOptions) {
  try {
    return await library.getLlama({
      gpu: gpu === false ? false : 'auto',
      maxThreads: threads,
      build: 'never',
      progressLogs: false,
      logLevel: library.LlamaLogLevel.disabled,
    });
  } catch (cause) {
    throw new ToolwrightError(
      'llama_binary_missing',
      `localModel: node-llama-cpp has no binary that runs on ${process.platform}-${process.arch}. Install it again with its optional dependencies, or build one: npx node-llama-cpp source download`,
      { cause },
    );
  }
}

function formatOf(library: LlamaLibrary, model: Library.LlamaModel, reasoning: boolean): Library.ChatWrapper {
  return library.resolveChatWrapper(model, {
    customWrapperSettings: {
      qwen: { thoughts: reasoning ? 'auto' : 'discourage' },
      gemma4: { reasoning },
      jinjaTemplate: { reasoning },
    },
    warningLogs: false,
  });
}
