// What the command line loads. A module is loaded once, so each call replaces its tools.
import { ToolRegistry } from 'toolwright';

export const tools = new ToolRegistry();
