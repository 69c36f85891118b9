import type { ReactNode } from 'react';
import { Icon, type IconName } from '../icon.js';
import type { CardProps } from '../types.js';

/** The call waits for an approval, or for a result that the page is to give. */
export const isWaiting = ({ call, isCurrent }: CardProps): boolean =>
  isCurrent && (call.state === 'approval-requested' || (call.state === 'input-available' && !call.providerExecuted));

function statusOf(props: CardProps): [label: string, tone: string] {
  const { call, chat, isCurrent } = props;
  if (isWaiting(props)) return ['Needs you', 'waiting'];
  if (call.state === 'output-available') return ['Done', ''];
  if (call.state === 'output-denied') return ['Declined', 'neutral'];
  if (call.toolMetadata?.queued) return [isCurrent ? 'On hold' : 'Skipped', 'neutral'];
  if (call.state === 'output-error') return ['Failed', 'failed'];
  if (call.state === 'approval-requested' || !call.providerExecuted) return ['Skipped', 'neutral'];
  return [isCurrent && chat.status !== 'ready' && chat.status !== 'error' ? 'Working' : 'No result yet', 'neutral'];
}

interface Props extends CardProps {
  icon: IconName;
  title: string;
  children?: ReactNode;
}

export function Card({ icon, title, children, ...props }: Props) {
  const { call } = props;
  const [label, tone] = statusOf(props);
  const problem = isWaiting(props) ? call.toolMetadata?.problem : tone === 'failed' && call.errorText;
  return (
    <section className="card" aria-label={title}>
      <header>
        <Icon name={icon} />
        <h3>{title}</h3>
        <span className={`badge ${tone}`}>{label}</span>
      </header>
      {children}
      {typeof problem === 'string' && (
        <p className="problem" role="alert">
          {problem}
        </p>
      )}
    </section>
  );
}
