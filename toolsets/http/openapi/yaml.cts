import type * as Yaml from 'yaml';

/** Loaded on first use, since most programs that import the toolset read no YAML. */
export const loadYaml = () => require('yaml') as typeof Yaml;
