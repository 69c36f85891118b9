import { each, eachTurn, eachCall, words, stranger, named, type Rule } from './rule.js';

export const onlyFields =
  (known: string): Rule =>
  ({ body }) =>
    named('unknown field', stranger(body, known));
export const noFields =
  (refused: string): Rule =>
  ({ body }) =>
    named(
      'unsupported field',
      words(refused).find((key) => key in body),
    );
export const onlyMessageFields = (known: string) =>
  eachTurn(({ raw }) => named('unknown message field', stranger(raw, `role content tool_calls tool_call_id ${known}`)));
export const onlyCallFields = (known: string) =>
  eachCall(({ raw }) => named('unknown call field', stranger(raw, known)));
export const onlyWithTools =
  (fields: string): Rule =>
  ({ body, tools }) =>
    !tools.length &&
    named(
      'only allowed with tools',
      words(fields).find((key) => key in body),
    );
export const noEmptyLists: Rule = ({ body, turns }) =>
  (body.tools?.length === 0 || turns.some(({ raw }) => raw.tool_calls?.length === 0)) &&
  'an empty list of tools or calls';
export const noFormatWithTools: Rule = ({ body, tools }) =>
  tools.length > 0 && body.response_format && 'a response format together with tools';
export const noForcedCall: Rule = ({ body: { tool_choice: choice = 'auto' } }) =>
  !['auto', 'none'].includes(choice.type ?? choice) && 'a forced call while thinking';
export const wellFormed: Rule = ({ body }) =>
  /(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(body)) && 'a lone surrogate';

function isLoose(schema) {
  if (typeof schema !== 'object' || !schema) return false;
  const open = schema.additionalProperties !== false;
  const optional = Object.keys(schema.properties ?? {}).some((key) => !schema.required?.includes(key));
  if ([schema.type].flat().includes('object') && (open || optional)) return true;
  if (schema.oneOf || schema.allOf || schema.not || schema.format === 'uri') return true;
  return [schema.items, ...Object.values({ ...schema.properties, ...schema.$defs, ...schema.anyOf })].some(isLoose);
}

export const strictSchemas = each(({ body, tools }) => [
  ...tools,
  body.response_format?.json_schema,
  body.text?.format,
])((it) => it?.strict && isLoose(it.parameters ?? it.schema) && 'a strict schema outside the strict subset');
