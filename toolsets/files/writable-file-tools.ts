import { ToolContext, tool } from '../../src/index.js';
import { FileTools } from './file-tools.js';

/**
 * `FileTools` that can also write and edit, each time with a person's approval.
 *
 * @example
 * const tools = extractTools(new WritableFileTools({ root: './notes' }));
 * await tools.call('write_file', { path: 'todo.md', content: '- Milk\n' }, { approve: askTheUser });
 */
export class WritableFileTools extends FileTools {
  /**
   * @param path A file, relative to the root. Missing folders are made.
   * @param content The whole text of the file.
   */
  @tool('Create a text file, or replace all of one. To change part of a file, use edit_file.', {
    name: 'write_file',
    needsApproval: true,
    idempotent: true,
  })
  writeFile(path: string, content: string, ctx?: ToolContext): Promise<string> {
    return this.files.write(path, content, ctx?.signal);
  }

  /**
   * @param path A file, relative to the root.
   * @param old_text The exact text to replace, with enough around it to match only once.
   * @param new_text What to put in its place.
   * @param replace_all Whether to replace every match.
   */
  @tool('Replace a piece of text in a file. Use it after read_file, to change part of the file.', {
    name: 'edit_file',
    needsApproval: true,
  })
  editFile(path: string, old_text: string, new_text: string, replace_all = false, ctx?: ToolContext): Promise<string> {
    return this.files.edit(path, { oldText: old_text, newText: new_text, replaceAll: replace_all }, ctx?.signal);
  }
}
