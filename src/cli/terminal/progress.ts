const WIDTH = 24;

/** A bar on stderr that redraws in place. A log gets nothing. */
export function progressBar(total: number) {
  const { stderr } = process;
  const startedAt = performance.now();
  let [done, detail] = [0, ''];
  const draw = () => {
    const bar = '█'.repeat(Math.round((WIDTH * done) / total)).padEnd(WIDTH, '░');
    const line = `${bar} ${done}/${total}  ${Math.round((performance.now() - startedAt) / 1000)} s  ${detail}`;
    if (stderr.isTTY) stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  };
  const timer = setInterval(draw, 1000).unref();
  draw();
  return {
    advance(text: string): void {
      [done, detail] = [done + 1, text];
      draw();
    },
    end(): void {
      clearInterval(timer);
      if (stderr.isTTY) stderr.write('\r\x1b[K');
    },
  };
}
