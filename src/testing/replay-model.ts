import { ToolwrightError } from '../core/errors.js';
import type { ContentPart, Message } from '../core/message.js';
import type { Model, ModelRequest, ModelResponse } from '../core/model.js';
import { withoutGuidance } from '../registry/index.js';
import { play } from './play.js';
import { loadRecording, type RecordedTurn, type Recording } from './recording.js';

/** The options of `replayModel`. */
export interface ReplayOptions {
  /**
   * `'text'`, the default, compares everything the model reads but tools' descriptions, schemas and guidance, and what tool search finds. `'calls'` lets the
   * instructions and the text of tool results differ, though a call that succeeded must still succeed.
   */
  match?: 'text' | 'calls';
  /** Applied to both sides before texts are compared. By default it masks ISO dates and times, and UUIDs. */
  normalize?: (text: string) => string;
  /** The pause before each streamed word or call. */
  paceMs?: number;
}

/** A model that answers from a recording. */
export interface ReplayModel extends Model {
  /** How many recorded turns have not been asked for. */
  readonly remaining: number;
}

const VOLATILE =
  /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
/** What follows a cut result. Its id changes with any date in that result. */
const POINTER = /\n\[Of \d+ characters[^\n]*\]$/;
/** What follows a refusal of a found tool's arguments. */
const SCHEMA = /\nIts parameters: [^\n]*$/;
const FIND_TOOLS = 'find_tools';
const EXCERPT_LENGTH = 160;

/** One thing that the model reads, in the form in which it is compared. */
type Fact = { label: string; text: string; varies?: boolean };

const partText = (part: ContentPart): string => (part.type === 'text' ? part.text : `[${part.type}]`);

function factOf(message: Message, loose: boolean): Fact {
  switch (message.role) {
    case 'tool':
      return {
        label: `the ${message.isError ? 'failure' : 'result'} of ${message.name}`,
        text:
          message.content.replace(POINTER, '').replace(SCHEMA, '') + (message.attachments ?? []).map(partText).join(''),
        varies: loose || message.name === FIND_TOOLS,
      };
    case 'assistant': {
      const calls = (message.toolCalls ?? []).map((call) => ` ${call.name}(${call.arguments})`);
      return { label: "the model's reply", text: message.content + calls.join('') };
    }
    default: {
      const { role, content } = message;
      return {
        label: `the ${role} message`,
        text: typeof content === 'string' ? content : content.map(partText).join(' '),
      };
    }
  }
}

function firstDifference(expected: Fact[], actual: Fact[]): number {
  const at = expected.findIndex(
    ({ label, text, varies }, i) => label !== actual[i]?.label || (!varies && text !== actual[i].text),
  );
  return at >= 0 || expected.length === actual.length ? at : expected.length;
}

function describeDifference(expected: Fact | undefined, actual: Fact | undefined): string {
  let shared = 0;
  while (expected && shared < expected.text.length && expected.text[shared] === actual?.text[shared]) shared++;
  const from = Math.max(0, shared - EXCERPT_LENGTH / 2);
  const show = (fact: Fact | undefined) =>
    fact ? `${fact.label}: ${from > 0 ? '…' : ''}${fact.text.slice(from, from + EXCERPT_LENGTH)}` : 'nothing more';
  return `\n  recorded  ${show(expected)}\n  now       ${show(actual)}\n`;
}

/**
 * Plays the model's side of a recording while the tools really run, and fails as soon as the run strays from it.
 * Turns are found by their history, so agents that ran side by side may finish in another order.
 *
 * @example
 * const model = replayModel('recordings/order-7.json');
 * await new Agent({ name: 'Support', model, tools }).run('Where is order 7?');
 */
export function replayModel(source: Recording | string | URL, options: ReplayOptions = {}): ReplayModel {
  const { model, turns } = loadRecording(source);
  const { match = 'text', normalize = (text: string) => text.replace(VOLATILE, '<varies>'), paceMs } = options;
  const loose = match === 'calls';

  const normalized = (fact: Fact): Fact => ({ ...fact, text: normalize(fact.text) });
  const historyFacts = (messages: readonly Message[]) => messages.map((message) => normalized(factOf(message, loose)));
  const setupFacts = ({ instructions = '', tools }: Pick<RecordedTurn, 'instructions' | 'tools'>): Fact[] => [
    {
      label: 'the tools',
      // Which tools a search shows depends on its ranking, and the calls that follow are compared anyway.
      text: (tools.includes(FIND_TOOLS) ? [FIND_TOOLS] : tools)
        .filter((name) => name !== 'read_history')
        .toSorted()
        .join(', '),
    },
    normalized({ label: 'the instructions', text: withoutGuidance(instructions), varies: loose }),
  ];

  const histories: Fact[][] = [];
  const unplayed = turns.map((turn) => {
    const history = [...(histories[turn.continues ?? -1] ?? []), ...historyFacts(turn.messages)];
    histories.push(history);
    return { facts: [...setupFacts(turn), ...history], response: turn.response };
  });

  function take({ instructions, tools, messages }: ModelRequest): ModelResponse {
    const facts = [...setupFacts({ instructions, tools: tools.map(({ name }) => name) }), ...historyFacts(messages)];
    let nearest: { at: number; expected?: Fact } | undefined;
    for (const [index, turn] of unplayed.entries()) {
      const at = firstDifference(turn.facts, facts);
      if (at < 0) {
        unplayed.splice(index, 1);
        return JSON.parse(JSON.stringify(turn.response)) as ModelResponse;
      }
      if (!nearest || at > nearest.at) nearest = { at, expected: turn.facts[at] };
    }
    const cause = nearest
      ? `strayed from the recording.${describeDifference(nearest.expected, facts[nearest.at])}` +
        "Record it again if the change is meant; for text that varies, pass normalize or match: 'calls'."
      : 'comes after the end of the recording. Record it again, or make a new replayModel() for each run.';
    throw new ToolwrightError(
      'replay_mismatch',
      `replayModel(): request ${turns.length - unplayed.length + 1} ${cause}`,
    );
  }

  return {
    ...model,
    addsTools: true,
    get remaining() {
      return unplayed.length;
    },
    respond: (request) => play(request, () => Promise.resolve(take(request)), paceMs),
  };
}
