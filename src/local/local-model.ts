import { basename } from 'node:path';
import { untilAborted } from '../core/abort.js';
import type { Model } from '../core/model.js';
import { startEngine, type Engine, type EngineOptions } from './engine.js';
import { generate } from './generate.js';
import { addressOf } from './weights.js';

/** Trained to call tools, Apache-2.0, published as GGUF by its makers, and 2.5 GB. This project has not run it. */
export const DEFAULT_LOCAL_MODEL = 'Qwen/Qwen3-4B-GGUF:Q4_K_M';

/** The options of `localModel`. */
export type LocalModelOptions = EngineOptions;

/** A model that runs in this process. */
export interface LocalModel extends Model {
  /** Downloads and loads the weights now, rather than on the first request. */
  load(options?: { signal?: AbortSignal }): Promise<void>;
  /** Frees the model's memory once earlier requests are done. A later request loads it again. */
  dispose(): Promise<void>;
}

/**
 * A model that runs in this process, with no key and no server. It needs the package `node-llama-cpp`.
 *
 * @param source A Hugging Face repository with GGUF files, as `owner/name` or `owner/name:quantisation`, or the path of
 * a GGUF file. The default, Qwen3-4B, is untested with Toolwright; docs/local-models.md builds SmolLM3-3B, which is tested.
 *
 * @example
 * const agent = new Agent({ name: 'Clerk', model: localModel(), tools });
 * const offline = localModel('./models/qwen3-4b.gguf', { contextSize: 8192 });
 */
export function localModel(source: string = DEFAULT_LOCAL_MODEL, options: LocalModelOptions = {}): LocalModel {
  const name = addressOf(source) ? source : basename(source, '.gguf');
  let engine: Engine | undefined;
  let idle: Promise<unknown> = Promise.resolve();

  /** Runs jobs one at a time. A caller that aborts leaves at once, though its job may take a moment to stop. */
  function enqueue<T>(job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const work = idle.then(() => signal?.throwIfAborted()).then(job);
    idle = work.catch(() => undefined);
    return untilAborted(work, signal);
  }

  const started = async (signal?: AbortSignal) => (engine ??= await startEngine(source, options, signal));

  return {
    name,
    provider: 'llama.cpp',
    get contextWindow() {
      return engine?.sequence.contextSize ?? options.contextSize;
    },
    respond: (request) =>
      enqueue(
        async () => ({ ...(await generate(await started(request.signal), request)), model: name }),
        request.signal,
      ),
    load: async ({ signal } = {}) => {
      await enqueue(() => started(signal), signal);
    },
    dispose: () =>
      enqueue(async () => {
        await engine?.llama.dispose();
        engine = undefined;
      }),
  };
}
