const PANEL = { width: 400, height: 150, label: 100, bar: 230, line: 21 };

function panel({ title, figures }, index, show) {
  const longest = Math.max(...Object.values(figures));
  const bars = Object.entries(figures).map(([runner, figure], line) => {
    const [y, width] = [30 + line * PANEL.line, Math.max((figure / longest) * PANEL.bar, 1)];
    return (
      `<text y="${y + 12}">${runner}</text>` +
      `<rect x="${PANEL.label}" y="${y}" width="${width.toFixed(1)}" height="15" rx="2" fill="${line === 0 ? '#2563eb' : '#b6bfcc'}"/>` +
      `<text x="${(PANEL.label + width + 6).toFixed(1)}" y="${y + 12}">${show(figure)}</text>`
    );
  });
  const [x, y] = [20 + (index % 2) * PANEL.width, 15 + (index >> 1) * PANEL.height];
  return `<g transform="translate(${x} ${y})"><text y="18" font-weight="bold">${title}</text>${bars.join('')}</g>`;
}

/** An SVG with one bar chart for each workload. */
export function chart(rows, show) {
  const size = `width="${2 * PANEL.width + 20}" height="${Math.ceil(rows.length / 2) * PANEL.height + 20}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#1f2937">
<rect ${size} rx="8" fill="#fff"/>
${rows.map((row, index) => panel(row, index, show)).join('\n')}
</svg>
`;
}
