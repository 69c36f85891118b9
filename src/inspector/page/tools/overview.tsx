import type { Catalog, ToolInfo } from '../../protocol.js';
import { number } from '../format.js';
import { Card } from '../parts/card.js';
import { useSome } from '../parts/lists.js';
import { hrefOf } from '../route.js';
import { Findings } from './findings.js';
import { byToolset } from './tool-list.js';

const costOf = (tools: readonly ToolInfo[]) => tools.reduce((sum, tool) => sum + tool.tokens, 0);

export function Overview({ catalog: { tools, findings } }: { catalog: Catalog }) {
  const toolsets = byToolset(tools).map(([name, members]) => ({ name, members, cost: costOf(members) }));
  const [shown, more] = useSome(
    toolsets.sort((a, b) => b.cost - a.cost),
    25,
  );
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const figures = {
    Tools: tools.length,
    'Estimated tokens per request': costOf(tools),
    'Lint errors': errors,
    'Lint warnings': findings.length - errors,
  };
  return (
    <>
      <h1>Overview</h1>
      <p class="lead">Choose a tool to see what the model sees, and to call it.</p>
      <dl class="figures">
        {Object.entries(figures).map(([label, value]) => (
          <div class="card">
            <dt>{label}</dt>
            <dd>{number(value)}</dd>
          </div>
        ))}
      </dl>
      <div class="columns">
        <Card title="Toolsets">
          <table>
            <thead>
              <tr>
                <th>Class</th>
                <th>Tools</th>
                <th colSpan={2}>Tokens</th>
              </tr>
            </thead>
            <tbody>
              {shown.map(({ name, members, cost }) => (
                <tr>
                  <td>
                    <a href={hrefOf('tools', members[0]?.name)}>{name}</a>
                    <span class="muted">{members[0]?.lineage.slice(1).map((parent) => ` extends ${parent}`)}</span>
                  </td>
                  <td>{number(members.length)}</td>
                  <td class="share">
                    <span style={{ width: `${(100 * cost) / (shown[0]?.cost ?? cost)}%` }} />
                  </td>
                  <td>{number(cost)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {more}
        </Card>
        <Findings findings={findings} linked />
      </div>
    </>
  );
}
