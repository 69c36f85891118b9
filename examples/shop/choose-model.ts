import { ToolwrightError, openaiModel, type Model } from 'toolwright';
import { localModel } from 'toolwright/local';
import { DEFAULT_QUESTION, REPLAY_LABEL, replayModel } from './replay.js';
import { showNotice } from './screen.js';

const DEFAULT_OPENAI_MODEL = 'gpt-5.4-mini';
const REMEDY = 'For a model, set OPENAI_API_KEY, OPENAI_BASE_URL or LOCAL_MODEL (a GGUF file).';

/** The provider that the environment names, else the embedded model, else a replay. */
export async function chooseModel(question: string, signal: AbortSignal): Promise<{ model: Model; label: string }> {
  const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL, LOCAL_MODEL } = process.env;
  if (OPENAI_API_KEY || OPENAI_BASE_URL || OPENAI_MODEL) {
    const model = openaiModel(OPENAI_MODEL || DEFAULT_OPENAI_MODEL);
    return { model, label: model.name };
  }

  const model = localModel(LOCAL_MODEL || undefined);
  try {
    await model.load({ signal });
    return { model, label: `${model.name}, embedded` };
  } catch (error) {
    // Whoever names a model wants that model, and not a replay.
    if (LOCAL_MODEL || !(error instanceof ToolwrightError)) throw error;
    const problem = error.code === 'weights_unavailable' ? `Could not download ${model.name}.` : error.message;
    if (question !== DEFAULT_QUESTION) {
      throw new ToolwrightError(error.code, `${problem}\nOnly the default question can be replayed.\n${REMEDY}`);
    }
    showNotice(`${problem}\nThis is a replay; the tools really run.\n${REMEDY}`);
    return { model: replayModel(), label: REPLAY_LABEL };
  }
}
