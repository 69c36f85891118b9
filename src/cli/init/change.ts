/** What `init` does to one file. */
export interface Change {
  file: string;
  action: 'created' | 'updated' | 'kept';
  detail: string;
  /** The file's new text, unless it is kept. */
  text?: string;
}
