export type Path = (string | number)[];

export interface ArgumentFault {
  path: Path;
  message: string;
}

const STEP = /\[(\d+|"(?:[^"\\]|\\.)*")\]|([\p{L}\d_$]+)/gu;
const LINE = /^- ((?:[\p{L}\d_$.]|\[(?:\d+|"(?:[^"\\]|\\.)*")\])+): (.*)$/gmu;

/** Reads the lines, such as `- rows[0].name: is required`, in which a tool refuses its arguments. */
export function faultsIn(refusal: string): ArgumentFault[] {
  return [...refusal.matchAll(LINE)].map(([, place = '', message = '']) => ({
    path: [...place.matchAll(STEP)].map(([, json = '', name]) => name ?? (JSON.parse(json) as string | number)),
    message,
  }));
}

/** What was said of one value and, if it is typed whole, of its parts. */
export function faultAt(faults: ArgumentFault[], path: Path, isWhole: boolean): string {
  const own = faults.filter(
    (fault) => (isWhole || fault.path.length === path.length) && path.every((key, at) => fault.path[at] === key),
  );
  return own
    .map((fault) => [fault.path.slice(path.length).join('.'), fault.message].filter(Boolean).join(': '))
    .join('\n');
}
