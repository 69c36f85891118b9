import type { ToolCall } from '../../index.js';
import { groupBy } from '../group-by.js';
import { colors, count, inline, print } from '../terminal/output.js';
import type { EvalCase, ExpectedCall } from './cases.js';
import type { Verdict } from './judge.js';

const { bold, dim, red, yellow } = colors;

/** One asking of one case. With `error`, the model gave no reply, and it counts towards no rate. */
export interface Outcome extends Pick<EvalCase, 'place' | 'id' | 'question' | 'ending'>, Partial<Verdict> {
  expected: ExpectedCall[];
  rightAnswer?: boolean;
  calls?: Pick<ToolCall, 'name' | 'arguments'>[];
  text?: string;
  tokens?: number;
  error?: string;
}

interface Rate {
  right: number;
  of: number;
  rate: number;
  /** Where the true rate lies, 19 times in 20. */
  interval: [low: number, high: number];
}

/** Wilson's score interval, which holds for small samples and for rates near 0 and 1. */
export function rateOf(right: number, of: number): Rate {
  const z = 1.96;
  const middle = (right + z ** 2 / 2) / (of + z ** 2);
  const spread = (z / (of + z ** 2)) * Math.sqrt((of && (right * (of - right)) / of) + z ** 2 / 4);
  return { right, of, rate: of && right / of, interval: [Math.max(0, middle - spread), Math.min(1, middle + spread)] };
}

function ratesOf(outcomes: Outcome[]) {
  const share = (key: keyof Verdict) => rateOf(outcomes.filter((it) => it[key]).length, outcomes.length);
  return { rightTool: share('rightTool'), rightArguments: share('rightArguments') };
}

export function summarise(model: string, outcomes: Outcome[], planned: number) {
  const judged = outcomes.filter(({ error }) => error === undefined);
  const runs = judged.filter(({ ending }) => ending);
  const turns = judged.filter(({ ending }) => !ending);
  const byTool = groupBy(turns, ({ expected }) =>
    expected.length > 0 ? expected.map(({ tool }) => tool) : '(no call)',
  );
  return {
    model,
    ...ratesOf(turns),
    rightAnswer: rateOf(runs.filter(({ rightAnswer }) => rightAnswer).length, runs.length),
    notJudged: planned - judged.length,
    tokens: judged.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
    byTool: Object.fromEntries([...byTool].map(([name, group]) => [name, ratesOf(group)])),
    cases: outcomes,
  };
}

export function showReport(report: ReturnType<typeof summarise>): void {
  for (const { place, id, question, problems = [], error, text, calls = [], ending } of report.cases) {
    if (problems.length === 0 && error === undefined) continue;
    const asked = typeof question === 'string' ? question : question.findLast(({ role }) => role === 'user')?.content;
    const reasons = error === undefined ? problems : [error];
    print(
      `${error === undefined ? red('✖') : yellow('!')} ${inline(typeof asked === 'string' ? asked : '', 100)} ${dim(inline(`${place} ${id ?? ''}`))}`,
      ...reasons.map((reason) => `    ${inline(reason, 400)}`),
      ...(ending ? calls : []).map((call) => dim(`    It called: ${inline(`${call.name} ${call.arguments}`, 400)}`)),
      ...(text && (ending ?? calls.length === 0) ? [dim(`    It said: ${inline(text, 200)}`)] : []),
      '',
    );
  }

  const missed = Object.entries(report.byTool).filter(([, { rightArguments }]) => rightArguments.rate < 1);
  if (missed.length > 0) {
    const width = Math.max(15, ...missed.map(([name]) => name.length));
    const cell = ({ right, of }: Rate) => `${right}/${of}`.padEnd(10);
    const rows = missed.map(([name, it]) =>
      `${name.padEnd(width)}  ${cell(it.rightTool)}  ${cell(it.rightArguments)}`.trimEnd(),
    );
    print(dim(`${'Expected tool'.padEnd(width)}  Right tool  Right arguments`), ...rows, '');
  }

  const percent = (share: number) => `${Math.round(share * 100)}%`;
  const line = (label: string, { right, of, rate, interval }: Rate) =>
    `${label.padEnd(16)} ${bold(percent(rate).padStart(4))}  ${right}/${of}  ${dim(`95% interval ${interval.map(percent).join(' to ')}`)}`;
  if (report.rightTool.of > 0)
    print(line('Right tool', report.rightTool), line('Right arguments', report.rightArguments));
  if (report.rightAnswer.of > 0) print(line('Right answer', report.rightAnswer));
  if (report.notJudged > 0) print(yellow(`${count(report.notJudged, 'case')} got no reply from the model.`));
  const didRun = report.cases.some(({ ending }) => ending);
  print(dim(`${inline(report.model)}, ${count(report.tokens, 'token')}.${didRun ? '' : ' No tool was run.'}`));
}
