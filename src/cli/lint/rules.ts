import { mapSubschemas } from '../../core/map-subschemas.js';
import { type JsonSchema, renderTool, toStrictSchema } from '../../index.js';
import { type Fault, type Lintable, quoteAll } from './finding.js';
import { SAFETY_RULES } from './safety.js';
import { meaningOf, proseOf } from './words.js';

type Rule = (tool: Lintable, tokens: number) => Fault | false;

const LONGEST_DESCRIPTION = 1024;
const COSTLY_TOKENS = 1000;

const illegalName: Rule = ({ name }) =>
  !/^[A-Za-z_]/.test(name) && {
    rule: 'illegal_tool_name',
    severity: 'error',
    message: 'Gemini rejects a tool whose name does not start with a letter or "_".',
    fix: 'Rename it with the name option.',
  };

const illegalParameterNames: Rule = (tool) => {
  const { properties = {} } = renderTool(tool, 'anthropic').input_schema as JsonSchema;
  const names = Object.keys(properties).filter((name) => !/^[\w.-]{1,64}$/.test(name));
  return (
    names.length > 0 && {
      rule: 'illegal_parameter_name',
      severity: 'error',
      message: `Anthropic rejects the parameter name ${quoteAll(names)}.`,
      fix: 'Use 1 to 64 ASCII letters, digits, "_", "." or "-".',
    }
  );
};

const longDescription: Rule = ({ description }) =>
  description.length > LONGEST_DESCRIPTION && {
    rule: 'long_description',
    severity: 'warning',
    message: `Its description has ${description.length} characters, and some OpenAI endpoints reject more than ${LONGEST_DESCRIPTION}.`,
    fix: "Move details to the parameters' descriptions or to the agent's instructions.",
  };

const notStrict: Rule = ({ strict, inputSchema }) => {
  const converted = toStrictSchema(inputSchema);
  if (strict === false || !('reason' in converted)) return false;
  return {
    rule: 'not_strict',
    severity: 'warning',
    message: `OpenAI's strict mode would reject it, so it is sent non-strict: ${converted.reason}.`,
    fix: 'Change that type, or accept this with { strict: false }.',
  };
};

const vagueDescription: Rule = ({ name, description }) => {
  const prose = proseOf(description).trim();
  const fix = 'Say what it does, what it returns and when to use it.';
  if (!prose || /^(todo|tbd|fixme|description|lorem ipsum.*)\W*$|^(todo|fixme):/i.test(prose)) {
    return { rule: 'missing_description', severity: 'error', message: 'It has no real description.', fix };
  }
  const named = meaningOf(name);
  const words = [...meaningOf(prose)];
  if (words.length > 1 && words.some((word) => !named.has(word))) return false;
  return { rule: 'vague_description', severity: 'warning', message: `"${prose}" says little more than its name.`, fix };
};

function undescribedIn(schema: JsonSchema, path: string, found: Set<string>): Set<string> {
  const isDescribed = (field: JsonSchema): boolean =>
    Boolean(field.description?.trim()) || field.const !== undefined || (field.anyOf ?? []).some(isDescribed);
  mapSubschemas(schema, (child, [keyword, key]) => {
    const isNamed = keyword === 'properties' || keyword === '$defs';
    const place = isNamed ? `${path && `${path}.`}${String(key)}` : keyword === 'items' ? `${path}[]` : path;
    // An object's fields may speak for it.
    if (keyword === 'properties' && !child.properties && !isDescribed(child)) found.add(place);
    undescribedIn(child, place, found);
    return child;
  });
  return found;
}

const undescribedParameters: Rule = ({ inputSchema, source }) => {
  const paths = [...undescribedIn(inputSchema, '', new Set())];
  return (
    paths.length > 0 && {
      rule: 'undescribed_parameter',
      severity: 'warning',
      message: `${quoteAll(paths)} ${paths.length === 1 ? 'has' : 'have'} no description.`,
      fix: source
        ? "Add a @param line to the method's JSDoc, a /** comment */ on the field, or a description in its schema."
        : 'Describe each in the schema.',
    }
  );
};

const costly: Rule = (_tool, tokens) =>
  tokens > COSTLY_TOKENS && {
    rule: 'costly_tool',
    severity: 'warning',
    message: `Its definition adds about ${tokens} tokens to every request.`,
    fix: 'Drop the fields that a model does not need, shorten long enums, or split the tool.',
  };

export const RULES: Rule[] = [
  ...SAFETY_RULES,
  illegalName,
  illegalParameterNames,
  longDescription,
  notStrict,
  vagueDescription,
  undescribedParameters,
  costly,
];
