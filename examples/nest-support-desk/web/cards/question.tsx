import type { CardProps } from '../types.js';
import { Card, isWaiting } from './card.js';

export function QuestionCard(props: CardProps<'ask'>) {
  const { call, chat } = props;
  const answer = (text: string) =>
    void chat.addToolOutput({ tool: 'ask', toolCallId: call.toolCallId, output: { answer: text } });

  return (
    <Card icon="question" title="Question" {...props}>
      {call.state === 'input-available' && isWaiting(props) && (
        <form action={(form) => answer(form.get('answer') as string)}>
          <p>{call.input.question}</p>
          <div className="row">
            {call.input.choices.map((choice, index) => (
              <button key={index} type="button" onClick={() => answer(choice)}>
                {choice}
              </button>
            ))}
          </div>
          <div className="fields">
            <input
              name="answer"
              aria-label="Your own answer"
              placeholder="Or in your own words"
              autoComplete="off"
              required
            />
            <button>Answer</button>
          </div>
        </form>
      )}
      {call.state === 'output-available' && (
        <p>
          <span className="muted">{call.input.question}</span> <strong>{call.output.answer}</strong>
        </p>
      )}
    </Card>
  );
}
