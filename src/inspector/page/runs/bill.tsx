import { groupBy } from '../../../cli/group-by.js';
import type { StepUsage } from '../../../core/usage.js';
import type { CacheBreak, Span } from '../../protocol.js';
import { count, money, number } from '../format.js';
import { withCode } from '../parts/code.js';
import { Icon } from '../parts/icon.js';
import { useSome } from '../parts/lists.js';
import { costOf } from './spending.js';
import type { Timeline } from './timeline.js';

/** What sets a request apart from a plain turn. */
export function Marks({ span: { purpose, fallbackFor, steps, cacheBreak } }: { span: Span }) {
  const discarded = steps?.filter((step) => step.discarded).length;
  const isCompacted = cacheBreak?.cause === 'compaction';
  const marks = [purpose, fallbackFor && 'fallback', discarded && `${discarded} discarded`, isCompacted && 'compacted'];
  return (
    <>
      {cacheBreak && !isCompacted && <Icon name="warning" label="Broke the cache" />}
      {marks.filter(Boolean).map((mark) => (
        <span class="badge">{mark}</span>
      ))}
    </>
  );
}

export function CacheBreakView({ found, times = 1 }: { found: CacheBreak; times?: number }) {
  const { cause, message, words, tokens, cost, remedy } = found;
  const isExpected = cause === 'compaction';
  return (
    <div class={isExpected ? 'cache-break expected' : 'cache-break'} role="note" aria-label="Cache">
      <p>
        <strong>
          {isExpected ? 'The cache started anew' : 'The cache broke'}
          {times > 1 && ` ${number(times)} times`}.
        </strong>{' '}
        {withCode(message)}
      </p>
      {words && (
        <pre>
          {words.before}
          {words.removed && <del>{words.removed}</del>}
          {words.added && <ins>{words.added}</ins>}
          {words.after}
        </pre>
      )}
      <p>
        About {count(tokens, 'token')} could not be read from the cache,{' '}
        {cost === undefined ? 'at an unknown cost' : `which cost about ${money(cost)} more`}.
      </p>
      <p class="muted">{withCode(remedy)}</p>
    </div>
  );
}

function together(first: CacheBreak, next: CacheBreak): CacheBreak {
  const cost = first.cost === undefined || next.cost === undefined ? undefined : first.cost + next.cost;
  return { ...first, tokens: first.tokens + next.tokens, cost };
}

/** What broke the cache in a run, each cause once. */
export function CacheBreaks({ timeline }: { timeline: Timeline }) {
  const breaks = timeline.bars.flatMap(({ span }) => span.cacheBreak ?? []);
  const [causes, more] = useSome([...groupBy(breaks, ({ message }) => message).values()], 3);
  return (
    <>
      {causes.map((alike) => (
        <CacheBreakView found={alike.reduce(together)} times={alike.length} />
      ))}
      {more}
    </>
  );
}

const COLUMNS = {
  Input: 'inputTokens',
  'Cache read': 'cachedTokens',
  'Cache write': 'cacheWriteTokens',
  Output: 'outputTokens',
  Reasoning: 'reasoningTokens',
} as const;

function cellOf(step: StepUsage, key: (typeof COLUMNS)[keyof typeof COLUMNS]): string {
  const guessed = key === 'inputTokens' || key === 'outputTokens' ? step.estimate?.[key] : 0;
  if (guessed) return `~${number(step[key] + guessed)}`;
  return step.totalTokens > 0 ? number(step[key]) : '–';
}

export function Attempts({ steps }: { steps: readonly StepUsage[] }) {
  if (steps.length === 0) return null;
  return (
    <table class="attempts" aria-label="Attempts">
      <tr>
        {['Attempt', ...Object.keys(COLUMNS), 'Cost'].map((label) => (
          <th scope="col">{label}</th>
        ))}
      </tr>
      {steps.map((step) => (
        <tr>
          <td>{step.discarded ? 'Discarded' : 'Answered'}</td>
          {Object.values(COLUMNS).map((key) => (
            <td>{cellOf(step, key)}</td>
          ))}
          <td>{costOf([step])}</td>
        </tr>
      ))}
    </table>
  );
}
