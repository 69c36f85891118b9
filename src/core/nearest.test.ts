import { nearestTool } from './nearest.js';

const TOOLS = 'read_file write_file search_files get_user lock_door subscribe cancel_order github_create_issue'.split(
  ' ',
);

it.each([
  ['readFile', 'read_file'],
  ['readfile', 'read_file'],
  ['raed_file', 'read_file'],
  ['file_read', 'read_file'],
  ['functions.write_file', 'write_file'],
  ['search_file', 'search_files'],
  ['search', 'search_files'],
  ['user', 'get_user'],
  ['create_issue', 'github_create_issue'],
])('takes %s for %s', (name, meant) => expect(nearestTool(name, TOOLS)).toBe(meant));

it.each([
  'delete_file',
  'move_file',
  'set_user',
  'delete_user',
  'unlock_door',
  'look_door',
  'unsubscribe',
  'order',
  'get_order',
  'create_order',
  'get',
  '',
])('suggests nothing for %j', (name) => expect(nearestTool(name, TOOLS)).toBeUndefined());
