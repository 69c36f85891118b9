import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { ToolwrightError, messageOf } from '../core/errors.js';
import type { LlamaLibrary } from './library.js';

/** How far the download of a model's weights has got. */
export interface DownloadProgress {
  downloadedBytes: number;
  totalBytes: number;
}

export interface DownloadOptions {
  /** Where downloads are kept; `~/.node-llama-cpp/models` by default. */
  directory?: string;
  /** Replaces the progress bar, which goes to stderr. */
  onProgress?: (progress: DownloadProgress) => void;
}

const BAR_WIDTH = 24;
const REPOSITORY = /^\w[\w.-]*\/[\w.-]+(:[\w.-]+)?$/;

/** Gives the address of weights to download, or nothing when `source` names a file. */
export function addressOf(source: string): string | undefined {
  if (/^(hf|https?):/.test(source)) return source;
  return REPOSITORY.test(source) && !/\.gguf$/i.test(source) && !existsSync(source) ? `hf:${source}` : undefined;
}

/** Gives the path of a model's weights, downloading them the first time. */
export async function findWeights(
  library: LlamaLibrary,
  source: string,
  options: DownloadOptions,
  signal?: AbortSignal,
): Promise<string> {
  const address = addressOf(source);
  if (address === undefined) {
    if (existsSync(source)) return resolve(source);
    throw new ToolwrightError(
      'weights_unavailable',
      `localModel: there is no file at ${resolve(source)}. Give the path of a GGUF file, or a Hugging Face name such as owner/model-GGUF:Q4_K_M.`,
    );
  }

  const bar = progressBar(source);
  const report = options.onProgress ?? bar.draw;
  try {
    return await library.resolveModelFile(address, {
      directory: options.directory,
      cli: false,
      deleteTempFileOnCancel: false,
      onProgress: ({ downloadedSize, totalSize }) => report({ downloadedBytes: downloadedSize, totalBytes: totalSize }),
      signal,
    });
  } catch (cause) {
    signal?.throwIfAborted();
    throw new ToolwrightError(
      'weights_unavailable',
      `localModel: could not download ${source} (${messageOf(cause)}). Check the name and the network, set HF_TOKEN for a gated model, or give the path of a GGUF file.`,
      { cause },
    );
  } finally {
    bar.end();
  }
}

/** A terminal gets a bar that redraws in place, and a log gets one line. */
function progressBar(name: string) {
  const { stderr } = process;
  let shown: number | undefined;
  return {
    draw: ({ downloadedBytes, totalBytes }: DownloadProgress) => {
      if (totalBytes === 0) return;
      if (shown === undefined) stderr.write(`Downloading ${name} (${Math.ceil(totalBytes / 1e6)} MB), once.\n`);
      const percent = Math.floor((100 * downloadedBytes) / totalBytes);
      const bar = '█'.repeat(Math.round((BAR_WIDTH * percent) / 100)).padEnd(BAR_WIDTH, '░');
      if (stderr.isTTY && percent !== shown) stderr.write(`\r${bar} ${percent}%`);
      shown = percent;
    },
    end: () => {
      if (stderr.isTTY && shown !== undefined) stderr.write('\n');
    },
  };
}
