import type { ModelRequest } from '../../../core/model.js';
import type { ModelReply, ModelStep, Plugin } from '../../plugin.js';

const TAGS = [
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['[THINK]', '[/THINK]'],
] as const;
const ANY_TAG = /think>|<thinking>|<thought>|\[THINK\]/;

type Listeners = Pick<ModelRequest, 'onText' | 'onReasoning' | 'onRestart'>;

/** Sorts a reply's pieces into the thoughts that it opens with and the text after them. Later tags are text. */
class Sorter {
  private place: 'start' | 'thoughts' | 'text' = 'start';
  private held = '';
  /** The tag that ends the latest thoughts. */
  private close = '';

  constructor(private readonly to: Listeners) {}

  readonly add = (piece: string): void => {
    if (this.place === 'text') this.to.onText?.(piece);
    else this.sort(piece);
  };

  private sort(piece: string): void {
    this.held += piece;
    if (this.place === 'start') this.open();
    while (this.place === 'thoughts') {
      const { held, close } = this;
      const end = held.indexOf(close);
      // The last characters may be the start of the closing tag.
      const tag = held.indexOf(close.charAt(0), held.length - close.length + 1);
      this.pass(this.to.onReasoning, end >= 0 ? end : tag >= 0 ? tag : undefined);
      if (end < 0) return;
      [this.place, this.held] = ['start', this.held.slice(close.length)];
      this.open();
    }
    if (this.place === 'text') this.pass(this.to.onText);
  }

  /** Decides whether thoughts or text come next, once enough is held to tell. */
  private open(): void {
    const start = this.held.trimStart();
    if (this.close) this.held = start;
    const tags = TAGS.find(([tag]) => start.startsWith(tag));
    if (tags) {
      const [open, close] = tags;
      if (this.close) this.to.onReasoning?.('\n\n');
      [this.place, this.held, this.close] = ['thoughts', start.slice(open.length), close];
    } else if (!TAGS.some(([tag]) => tag.startsWith(start))) this.place = 'text';
  }

  readonly restart = (reason: string): void => {
    [this.place, this.held, this.close] = ['start', '', ''];
    this.to.onRestart?.(reason);
  };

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
  return end >= 0 && !/<think>|<thinking>|<thought>|\[THINK\]|```/.test(content.slice(0, end));
}

function apart(reply: ModelReply, { run, request }: ModelStep): ModelReply {
  const { message } = reply;
  if (!message || !ANY_TAG.test(message.content)) return reply;
  const isUnopened = lacksOpening(message.content);
  let [content, thoughts] = ['', ''];
  const sorter = new Sorter({ onText: (text) => (content += text), onReasoning: (text) => (thoughts += text) });
  sorter.add(isUnopened ? `<think>${message.content}` : message.content);
  sorter.end();
  if (isUnopened && request.onText) {
    run.emit?.({ type: 'retry', reason: 'The text so far was reasoning.' });
    request.onReasoning?.(thoughts);
    if (content) request.onText(content);
  }
  const reasoning = [message.reasoning, thoughts.trim()].filter(Boolean).join('\n\n');
  return { ...reply, message: { ...message, content, ...(reasoning && { reasoning }) } };
}

/** Keeps a leading `<think>…</think>` and its like out of a reply's text, as its `reasoning`. */
export const thinkTags: Plugin = {
  name: 'think-tags',
  model(step, next) {
    const { request } = step;
    const sorter = request.onText && new Sorter(request);
    if (!sorter) return next(step).then((reply) => apart(reply, step));
    const onRestart = request.onRestart && sorter.restart;
    return next({ ...step, request: { ...request, onText: sorter.add, onRestart } }).then((reply) => {
      sorter.end();
      return apart(reply, step);
    });
  },
};
