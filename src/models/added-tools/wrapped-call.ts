import type { ToolCall } from '../../core/message.js';

/** The text of a JSON string, if it is one, and whole. */
function stringIn(json = ''): string | undefined {
  try {
    return json.startsWith('"') ? (JSON.parse(json) as string) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reads `{ "name": …, "arguments": … }` as it arrives. The arguments stay the text that the model wrote, since parsing
 * would round a long number.
 */
export class WrappedCall {
  isClosed = false;
  /** What has been read of the outer object, as JSON text. */
  readonly #members: { key: string; value: string }[] = [];
  #part: 'key' | 'value' = 'key';
  #depth = 0;
  #inString = false;
  #isEscaped = false;
  #hasStrayText = false;
  #name: string | undefined;
  #arguments: { value: string } | undefined;
  #unsent = '';
  #isStreamed = false;

  read(text: string): this {
    for (const char of text) {
      if (this.#inString || this.#depth > 1) this.#keep(char);
      else this.#takeOuter(char);
    }
    return this;
  }

  /** Nothing, if it names no tool, or has more than could be passed on. */
  get call(): Pick<ToolCall, 'name' | 'arguments'> | undefined {
    const name = this.#name;
    const others = this.#members.filter(({ key }) => key && stringIn(key) !== 'name');
    const isNamedOnce = this.#members.filter(({ key }) => stringIn(key) === 'name').length === 1;
    if (!name || !isNamedOnce || this.#hasStrayText || (this.#arguments && others.length > 1)) return undefined;
    const given = this.#arguments?.value.trimEnd();
    if (given !== undefined) return { name, arguments: given === 'null' ? '{}' : (stringIn(given) ?? given) };
    // Small models put the arguments beside the name.
    const flat = others.map(({ key, value }) => `${key}:${value}`).join(',');
    return { name, arguments: `{${flat}${this.isClosed ? '}' : ''}` };
  }

  /** The arguments that have arrived since it was last asked, once the tool is known. */
  news(): { name: string; text: string } | undefined {
    const name = this.#name;
    if (!name) return undefined;
    const text = this.#unsent || (this.isClosed && !this.#isStreamed && this.call?.arguments);
    if (!text) return undefined;
    [this.#unsent, this.#isStreamed] = ['', true];
    return { name, text };
  }

  #takeOuter(char: string): void {
    // Space within a bare value is kept, or `1 2` would pass for 12.
    if (/\s/.test(char) && !(this.#depth === 1 && this.#members.at(-1)?.value)) return;
    if (this.#depth === 0 && (char !== '{' || this.isClosed)) this.#hasStrayText = true;
    else if (this.#depth === 0 || char === ',') this.#beginMember();
    else if (char === '}') [this.#depth, this.isClosed] = [0, true];
    else if (char === ':' && this.#part === 'key') this.#beginValue();
    else this.#keep(char);
  }

  #beginMember(): void {
    [this.#depth, this.#part] = [1, 'key'];
    this.#members.push({ key: '', value: '' });
  }

  #beginValue(): void {
    const member = this.#members.at(-1);
    this.#part = 'value';
    if (stringIn(member?.key) === 'arguments') this.#arguments ??= member;
  }

  #keep(char: string): void {
    const member = this.#members.at(-1) as { key: string; value: string };
    const wasNested = this.#depth > 1;
    const endsString = this.#inString && !this.#isEscaped && char === '"';
    member[this.#part] += char;
    if (this.#inString) [this.#inString, this.#isEscaped] = [!endsString, !this.#isEscaped && char === '\\'];
    else if (char === '"') this.#inString = true;
    else if (char === '{' || char === '[') this.#depth++;
    else if (wasNested && (char === '}' || char === ']')) this.#depth--;

    if (member === this.#arguments && (wasNested || this.#depth > 1)) this.#unsent += char;
    if (endsString && !wasNested && this.#part === 'value' && stringIn(member.key) === 'name')
      this.#name ??= stringIn(member.value);
  }
}
