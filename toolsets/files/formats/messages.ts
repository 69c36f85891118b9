// What passes between the application and the parser's process.
import type { Continued } from './page-text.js';

export type Fault = 'encrypted' | 'legacy' | 'damaged' | 'nested' | 'expands' | 'slow' | 'unreadable' | 'library';

export interface Task {
  format: 'pdf' | 'docx';
  path: string;
  /** The main file of each package that the format needs. */
  libraries: string[];
  maxText: number;
  maxParseMs: number;
}

export interface Parsed {
  fault?: Fault;
  pages?: string[];
  /** The numbers of the pages with no text, or none but a stamp on a picture. */
  scans?: number[];
  tables?: (Continued | undefined)[];
  html?: string;
  /** The lines of a DOCX's headers and footers. */
  margins?: string[];
}
