import { removeSecrets } from '../../src/index.js';

/** Kept on both sides of the excerpt, so that a secret which lies across its edge is still recognised. */
const MARGIN = 4096;

/** Turns a body into text as it arrives. */
export interface Converter {
  write(piece: string): void;
  /** Gives a remark for the model, if there is one. */
  end(): string | undefined;
  title?: string;
}

/** Keeps `length` characters of a text that passes through it, from `offset` on. */
export class Excerpt {
  /** Characters that have passed. */
  seen = 0;
  private kept = '';
  private readonly start: number;

  constructor(
    private readonly offset: number,
    private readonly length: number,
  ) {
    this.start = Math.max(0, offset - MARGIN);
  }

  get full(): boolean {
    return this.seen >= this.offset + this.length + MARGIN;
  }

  write(text: string): void {
    const end = this.offset + this.length + MARGIN;
    if (!this.full) this.kept += text.slice(Math.max(0, this.start - this.seen), end - this.seen);
    this.seen += text.length;
  }

  /** `next` is where the rest starts, if there is any. */
  take(): { text: string; next?: number } {
    const from = this.edge(this.offset - this.start);
    const to = this.edge(this.offset - this.start + this.length);
    const text = removeSecrets(this.kept.slice(from, to));
    return to < this.kept.length ? { text, next: this.start + to } : { text };
  }

  /** The first place from `index` on that is inside neither a character nor a secret. */
  private edge(index: number): number {
    const { kept } = this;
    const whole = removeSecrets(kept);
    const splitsSecret = () => removeSecrets(kept.slice(0, index)) + removeSecrets(kept.slice(index)) !== whole;
    while (/[\uDC00-\uDFFF]/.test(kept.charAt(index)) || (whole !== kept && splitsSecret())) index++;
    return index;
  }
}
