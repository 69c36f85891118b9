import { digestOf } from '../../core/ids.js';
import { isRecord } from '../../core/json.js';
import { PDF } from '../history/rules.js';
import { FAMILIES } from './families.js';
import type { Profile, Target } from './profile.js';
import { HOSTS, OFFICE_TYPES, PROFILES, type ProfileName } from './servers.js';

/** A profile by name, or changes to one: to the one that it `extends`, or else to the one that the base URL shows. */
export type ProfileOption = ProfileName | (Partial<Profile> & { extends?: ProfileName });

/** Where requests go. An `AzureOpenAI` client has the last two. */
export interface Address {
  baseURL: string;
  apiVersion?: string;
  deploymentName?: string;
}

const OPTIONAL_FIELDS = ['extends', 'messageStandIns', 'callStandIns'];

const OTHER_FORMS: Record<string, unknown[]> = { returnedFields: [[]], links: [() => true] };

const formOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

export function problemWithProfile(option: unknown): string | undefined {
  if (option === undefined) return undefined;
  const name = isRecord(option) ? (option.extends ?? 'plain') : option;
  if (typeof name !== 'string' || !Object.hasOwn(PROFILES, name))
    return `profile must be, or extend, one of ${Object.keys(PROFILES).join(', ')}`;
  const fields = [...Object.keys(PROFILES.plain), ...OPTIONAL_FIELDS];
  for (const [key, value] of Object.entries(isRecord(option) ? option : {})) {
    if (key === 'contextWindow') return 'contextWindow is an option of the model: put it beside profile, not in it';
    if (!fields.includes(key)) return `a profile has no field "${key}". It has ${fields.join(', ')}`;
    const usual = PROFILES.plain[key as keyof Profile];
    const fits = [usual, ...(OTHER_FORMS[key] ?? [])].some((form) => formOf(form) === formOf(value));
    if (!fits && value !== undefined && usual !== undefined)
      return `profile.${key} must be of the type ${formOf(usual)}`;
  }
  const api = isRecord(option) ? option.api : undefined;
  return !api || api === 'chat' || api === 'responses' ? undefined : "profile.api must be 'responses' or 'chat'";
}

/** Azure has Responses under /openai/v1, and under /openai from the API version of March 2025; never under a deployment. */
function azureHasResponses(path: string, apiVersion = ''): boolean {
  return /\/v1$/.test(path) || (/\/openai$/.test(path) && apiVersion >= '2025-03');
}

/** Responses takes longer ids than Chat Completions, more kinds of file, and files by link. */
const onResponses = ({ callIds, mediaTypes }: Profile): Partial<Profile> => ({
  callIds: callIds === PROFILES.plain.callIds ? /^[\w-]{1,64}$/ : callIds,
  ...(mediaTypes.includes(PDF) && { links: ['image', 'file'], mediaTypes: [...mediaTypes, ...OFFICE_TYPES] }),
});

export function targetOf(name: string, address: Address, option: ProfileOption = {}, api?: Profile['api']): Target {
  const { extends: chosen, ...changes } = typeof option === 'string' ? { extends: option } : option;
  const { host = '', pathname = '' } = URL.parse(address.baseURL) ?? {};
  const path = pathname.replace(/\/+$/, '');
  const recognised = HOSTS.find(([pattern]) => pattern.test(host))?.[1];
  const kind = chosen ?? recognised ?? (address.apiVersion ? 'azure' : 'plain');
  const family = FAMILIES.find(({ models, on }) => on.includes(kind) && models.test(address.deploymentName ?? name));
  const profile: Profile = { ...PROFILES[kind], ...family?.changes };
  if (kind === 'azure' && !((chosen ?? recognised) && azureHasResponses(path, address.apiVersion)))
    profile.api = 'chat';
  profile.api = api ?? changes.api ?? profile.api;
  // Azure's older API versions refuse a field that they do not know.
  if (kind === 'azure' && profile.api === 'chat') profile.cacheKey = false;
  if (profile.api === 'responses') Object.assign(profile, onResponses(profile));
  for (const [key, value] of Object.entries<unknown>({ ...changes, api: profile.api })) {
    if (value !== undefined) Object.assign(profile, { [key]: value });
  }
  // On Chat Completions the client puts its deployment in the URL, but Responses takes it as the model.
  const model = (profile.api === 'responses' && address.deploymentName) || name;
  // A history may be shown to a browser, so it does not spell out an internal address.
  const server = profile.replayScope === 'provider' ? kind : `${kind}:${digestOf(host, path).slice(0, 8)}`;
  const rules = { ...profile, origin: { server, model }, anyModel: profile.replayScope !== 'model' };
  if (profile.api === 'chat') return { model, profile, rules };
  // Items with no mark are most likely OpenAI's, and no other known server could read them.
  const markedOnly = kind !== 'openai' && kind !== 'plain';
  return { model, profile, rules: { ...rules, markedOnly, replaysParts: true, resultAttachments: true } };
}
