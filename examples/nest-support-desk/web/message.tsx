import { isStaticToolUIPart } from 'ai';
import { Card } from './cards/card.js';
import { OrderList, dollars } from './cards/orders.js';
import { QuestionCard } from './cards/question.js';
import { RefundCard } from './cards/refund.js';
import { ThemeCard } from './cards/theme.js';
import type { CardProps, Chat, Message } from './types.js';

export function MessageView({ message, chat }: { message: Message; chat: Chat }) {
  const isCurrent = message.id === chat.messages.at(-1)?.id;
  return (
    <div className={`message ${message.role}`}>
      {message.parts.map((part, index) => {
        if (part.type === 'text')
          return !part.providerMetadata?.toolwright?.withdrawn && <p key={index}>{part.text}</p>;
        if (!isStaticToolUIPart(part) || part.toolMetadata?.withdrawn) return null;
        return <ToolCard key={part.toolCallId} call={part} chat={chat} isCurrent={isCurrent} />;
      })}
    </div>
  );
}

/** `call.type` narrows `input` and `output` to the method's parameters and result. */
function ToolCard(props: CardProps) {
  const { call, ...rest } = props;
  // A result that was too long for the model is here as the model read it: as text, cut short.
  const output: unknown = call.output;
  if (typeof output === 'string')
    return (
      <Card icon="box" title="Part of a long result" call={call} {...rest}>
        <small>{output.slice(0, 500)}…</small>
      </Card>
    );

  switch (call.type) {
    case 'tool-list':
    case 'tool-admin_list':
      return (
        <Card icon="box" title="Orders" call={call} {...rest}>
          {call.output && <OrderList orders={call.output} />}
        </Card>
      );
    case 'tool-find':
    case 'tool-admin_find':
      return (
        <Card icon="box" title="Order" call={call} {...rest}>
          {call.output && <OrderList orders={[call.output]} />}
        </Card>
      );
    case 'tool-admin_revenue':
      return (
        <Card icon="box" title="Revenue" call={call} {...rest}>
          {call.output !== undefined && dollars(call.output)}
        </Card>
      );
    case 'tool-refund':
    case 'tool-admin_refund':
      return <RefundCard call={call} {...rest} />;
    case 'tool-ask':
      return <QuestionCard call={call} {...rest} />;
    case 'tool-setTheme':
      return <ThemeCard call={call} {...rest} />;
    default:
      // A model can name a tool that does not exist.
      return <Card icon="question" title="Unknown tool" {...props} />;
  }
}
