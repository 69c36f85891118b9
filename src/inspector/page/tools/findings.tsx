import type { Finding } from '../../protocol.js';
import { Card } from '../parts/card.js';
import { withCode } from '../parts/code.js';
import { Icon } from '../parts/icon.js';
import { useSome } from '../parts/lists.js';
import { hrefOf } from '../route.js';

/** Errors come first, and of each severity, what concerns the whole set. */
const rankOf = ({ severity, tool }: Finding) => (severity === 'error' ? 0 : 2) + (tool ? 1 : 0);

export function Findings({ findings, linked }: { findings: readonly Finding[]; linked?: boolean }) {
  const gravestFirst = findings.toSorted((a, b) => rankOf(a) - rankOf(b));
  const [shown, more] = useSome(gravestFirst, 25);
  return (
    <Card title="Lint">
      <ul class="findings">
        {shown.map(({ severity, rule, tool, origin, message, fix }) => (
          <li>
            <Icon name={severity} label={severity} />
            <div>
              {linked && tool && <a href={hrefOf('tools', tool)}>{origin}</a>}
              <p title={rule}>{withCode(message)}</p>
              <p class="muted">{withCode(fix)}</p>
            </div>
          </li>
        ))}
        {findings.length === 0 && (
          <li class="muted">
            <Icon name="ok" />
            Nothing to fix.
          </li>
        )}
      </ul>
      {more}
    </Card>
  );
}
