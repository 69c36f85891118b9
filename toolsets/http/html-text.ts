import { failure, quoted } from './errors.js';
import { importPeer } from '../../src/core/optional-peer.js';
import type { Converter, Excerpt } from './excerpt.js';
import { TableGrid } from './table-grid.js';

type Attributes = Record<string, string | undefined>;

const tags = (names: string) => new Set(names.split(' '));
const UNREAD = tags('script style template noscript svg canvas iframe object audio video nav select');
const PARAGRAPHS = tags('p h1 h2 h3 h4 h5 h6 pre table blockquote hr dl figure section article main header footer');
const LINES = tags('div li tr br dt dd ul ol caption figcaption summary details form fieldset address aside');
/** A row stays on one line. */
const SPACES_IN_CELL = tags('p div br ul ol li');
const HIDING_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
/** Unseen, but it would split a word for a search. */
const SOFT_HYPHEN = '\u00AD';

/** The parser's cost per tag grows with the depth. */
const MAX_DEPTH = 5_000;
const MAX_LINK_LENGTH = 500;
const MAX_TITLE_LENGTH = 5_000;

const isHidden = (attributes: Attributes) =>
  (attributes.hidden !== undefined && attributes.hidden !== 'until-found') ||
  attributes['aria-hidden'] === 'true' ||
  HIDING_STYLE.test(attributes.style ?? '');

/** Writes what a reader would see as light Markdown. It holds the open elements and nothing more. */
class TextWriter {
  title = '';
  private readonly closers: ((() => void) | undefined)[] = [];
  /** Each open list's next number, or `undefined` for bullets. */
  private readonly lists: (number | undefined)[] = [];
  private within: 'text' | 'pre' | 'title' | 'unread' = 'text';
  private table = this.newTable();
  private inCell = false;
  // These three wait for the next text, so that an empty element leaves no trace.
  private breaks = 0;
  private space = false;
  private prefix = '';

  constructor(
    private readonly out: Pick<Excerpt, 'seen' | 'write'>,
    private base: URL,
  ) {}

  onopentag(name: string, attributes: Attributes): void {
    if (this.closers.length >= MAX_DEPTH) throw failure('http_unreadable', 'The page is nested too deeply to read.');
    if (this.within === 'unread' || UNREAD.has(name) || isHidden(attributes)) this.closers.push(this.enter('unread'));
    else this.closers.push(this.open(name, attributes));
  }

  onclosetag(name: string): void {
    const shown = this.within !== 'unread';
    this.closers.pop()?.();
    if (shown) this.separate(name);
  }

  ontext(text: string): void {
    if (this.within === 'pre') this.emit(text);
    else if (this.within === 'title') this.title = (this.title + text).slice(0, MAX_TITLE_LENGTH);
    else if (this.within === 'text') {
      const spaced = text.replaceAll(SOFT_HYPHEN, '').replace(/\s+/g, ' ');
      this.space ||= spaced.startsWith(' ');
      this.emit(spaced.trim());
      this.space ||= spaced.endsWith(' ');
    }
  }

  /** Gives what to do when the element closes. */
  private open(name: string, attributes: Attributes): (() => void) | undefined {
    this.separate(name);
    if (/^h[1-6]$/.test(name)) return this.wrap(`${'#'.repeat(Number(name[1]))} `);
    switch (name) {
      case 'title':
        return this.enter('title');
      case 'base':
        this.base = this.resolve(attributes.href) ?? this.base;
        return undefined;
      case 'a': {
        const href = attributes.href?.startsWith('#') ? undefined : this.resolve(attributes.href)?.href;
        return href && href.length <= MAX_LINK_LENGTH && this.within !== 'pre'
          ? this.wrap('[', `](${href})`)
          : undefined;
      }
      case 'img':
        this.ontext(` ${attributes.alt ?? ''} `);
        return undefined;
      case 'sup':
        return this.wrap('^');
      case 'del':
      case 's':
        return this.wrap('~~', '~~');
      case 'pre': {
        const closers = [this.wrap('```\n', '\n```'), this.enter('pre')];
        return () => closers.forEach((close) => close());
      }
      case 'ul':
      case 'ol':
        this.lists.push(name === 'ol' ? Number(attributes.start) || 1 : undefined);
        return () => void this.lists.pop();
      case 'li': {
        const number = this.lists.pop();
        const indent = '  '.repeat(Math.min(this.lists.length, 8));
        this.lists.push(number && number + 1);
        // An outer item that has no text of its own adds no indent.
        if (!this.prefix.trim()) this.prefix = '';
        return this.wrap(indent + (attributes.type === 'none' ? '' : number ? `${number}. ` : '- '));
      }
      case 'table': {
        const outer = this.table;
        this.table = this.newTable();
        return () => void (this.table = outer);
      }
      case 'tbody':
      case 'tfoot':
        this.table.startGroup();
        return undefined;
      case 'tr':
        this.table.startRow();
        this.inCell = false;
        this.separate(name);
        return () => this.table.fill();
      case 'td':
      case 'th':
        this.table.startCell(attributes.rowspan, attributes.colspan);
        this.inCell = true;
        return () => void (this.inCell = false);
      default:
        return undefined;
    }
  }

  private newTable(): TableGrid {
    // The bar is written even for an empty cell, so that the next stays in its column.
    return new TableGrid((isFirst, text) => this.ontext(isFirst ? ` ${text} ` : ` | ${text} `));
  }

  private separate(name: string): void {
    const breaks = PARAGRAPHS.has(name) ? 2 : Number(LINES.has(name));
    if (this.inCell && SPACES_IN_CELL.has(name)) this.space = true;
    else this.breaks = Math.max(this.breaks, breaks);
  }

  private enter(within: TextWriter['within']): () => void {
    const outer = this.within;
    this.within = within;
    return () => void (this.within = outer);
  }

  private wrap(opening: string, closing = ''): () => void {
    const { seen } = this.out;
    const outer = this.prefix;
    this.prefix += opening;
    return () => {
      if (this.out.seen > seen) this.out.write(closing);
      else this.prefix = outer;
    };
  }

  private resolve(href: string | undefined): URL | undefined {
    const url = href && URL.canParse(href, this.base.href) ? new URL(href, this.base) : undefined;
    return url && /^(https?|mailto):$/.test(url.protocol) ? url : undefined;
  }

  private emit(text: string): void {
    if (!text) return;
    const gap = this.out.seen === 0 ? '' : '\n'.repeat(this.breaks) || (this.space ? ' ' : '');
    this.out.write(gap + this.prefix + text);
    this.breaks = 0;
    this.space = false;
    this.prefix = '';
  }
}

export async function htmlConverter(out: Pick<Excerpt, 'seen' | 'write'>, url: URL): Promise<Converter> {
  const { Parser } = await importPeer('htmlparser2', 'HttpTools on HTML', () => import('htmlparser2'));
  const writer = new TextWriter(out, url);
  const parser = new Parser(writer);
  return {
    write: (piece) => parser.write(piece),
    end() {
      parser.end();
      return out.seen === 0 ? 'The page has no text. It may need JavaScript, which is not run.' : undefined;
    },
    get title() {
      return quoted(writer.title);
    },
  };
}
