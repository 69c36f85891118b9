import type { ModelRequest } from '../../../core/model.js';
import type { ModelReply, ModelStep, Plugin } from '../../plugin.js';

const [OPEN, CLOSE] = ['<think>', '</think>'];

type Listeners = Pick<ModelRequest, 'onText' | 'onReasoning'>;

/** Sorts a reply's pieces into the thoughts that it opens with and the text after them. Later tags are text. */
class Sorter {
  private place: 'start' | 'thoughts' | 'gap' | 'text' = 'start';
  private held = '';

  constructor(private readonly to: Listeners) {}

  readonly add = (piece: string): void => {
    if (this.place === 'text') this.to.onText?.(piece);
    else this.sort(piece);
  };

  private sort(piece: string): void {
    this.held += piece;
    if (this.place === 'start') {
      const start = this.held.trimStart();
      if (start.startsWith(OPEN)) [this.place, this.held] = ['thoughts', start.slice(OPEN.length)];
      else if (!OPEN.startsWith(start)) this.place = 'text';
    }
    if (this.place === 'thoughts') {
      const end = this.held.indexOf(CLOSE);
      // The last characters may be the start of the closing tag.
      const tag = this.held.indexOf('<', this.held.length - CLOSE.length + 1);
      this.pass(this.to.onReasoning, end >= 0 ? end : tag >= 0 ? tag : undefined);
      if (end >= 0) [this.place, this.held] = ['gap', this.held.slice(CLOSE.length)];
    }
    if (this.place === 'gap' && (this.held = this.held.trimStart())) this.place = 'text';
    if (this.place === 'text') this.pass(this.to.onText);
  }

  end(): void {
    this.pass(this.place === 'thoughts' ? this.to.onReasoning : this.to.onText);
  }

  private pass(listener: Listeners['onText'], length = this.held.length): void {
    if (length > 0) listener?.(this.held.slice(0, length));
    this.held = this.held.slice(length);
  }
}

/** Some prompt templates write the opening tag themselves. A text that quotes the closing one has it in a line or in code. */
function lacksOpening(content: string): boolean {
  const end = content.search(/^<\/think>$/m);
  return end >= 0 && !/<think>|```/.test(content.slice(0, end));
}

function apart(reply: ModelReply, { run, request }: ModelStep): ModelReply {
  const { message } = reply;
  if (!message?.content.includes('think>')) return reply;
  const isUnopened = lacksOpening(message.content);
  let [content, thoughts] = ['', ''];
  const sorter = new Sorter({ onText: (text) => (content += text), onReasoning: (text) => (thoughts += text) });
  sorter.add(isUnopened ? OPEN + message.content : message.content);
  sorter.end();
  if (isUnopened && request.onText) {
    run.emit?.({ type: 'retry', reason: 'The text so far was reasoning.' });
    request.onReasoning?.(thoughts);
    if (content) request.onText(content);
  }
  const reasoning = [message.reasoning, thoughts.trim()].filter(Boolean).join('\n\n');
  return { ...reply, message: { ...message, content, ...(reasoning && { reasoning }) } };
}

/** Keeps `<think>…</think>` out of a reply's text, as its `reasoning`. */
export const thinkTags: Plugin = {
  name: 'think-tags',
  async model(step, next) {
    const { request } = step;
    const sorter = request.onText && new Sorter(request);
    const reply = await next(sorter ? { ...step, request: { ...request, onText: sorter.add } } : step);
    sorter?.end();
    return apart(reply, step);
  },
};
