import { digestOf } from '../../core/ids.js';
import { isRecord } from '../../core/json.js';
import { FAMILIES } from './families.js';
import type { Profile, Target } from './profile.js';
import { HOSTS, PROFILES, type ProfileName } from './servers.js';

/** A profile by name, or changes to one: to the one that it `extends`, or else to the one that the base URL shows. */
export type ProfileOption = ProfileName | (Partial<Profile> & { extends?: ProfileName });

/** Where requests go. An `AzureOpenAI` client has the last two. */
export interface Address {
  baseURL: string;
  apiVersion?: string;
  deploymentName?: string;
}

const OPTIONAL_FIELDS = ['extends', 'messageStandIns', 'callStandIns'];

export function problemWithProfile(option: unknown): string | undefined {
  if (option === undefined) return undefined;
  const name = isRecord(option) ? (option.extends ?? 'plain') : option;
  if (typeof name !== 'string' || !Object.hasOwn(PROFILES, name))
    return `profile must be, or extend, one of ${Object.keys(PROFILES).join(', ')}`;
  const fields = [...Object.keys(PROFILES.plain), ...OPTIONAL_FIELDS];
  const unknown = isRecord(option) && Object.keys(option).find((key) => !fields.includes(key));
  return unknown ? `a profile has no field "${unknown}". It has ${fields.join(', ')}` : undefined;
}

/** Azure has Responses under /openai/v1, and under /openai from the API version of March 2025; never under a deployment. */
function azureHasResponses(path: string, apiVersion = ''): boolean {
  return /\/v1$/.test(path) || (/\/openai$/.test(path) && apiVersion >= '2025-03');
}

export function targetOf(name: string, address: Address, option: ProfileOption = {}, api?: Profile['api']): Target {
  const { extends: chosen, ...changes } = typeof option === 'string' ? { extends: option } : option;
  const { host = '', pathname = '' } = URL.parse(address.baseURL) ?? {};
  const path = pathname.replace(/\/+$/, '');
  const recognised = HOSTS.find(([pattern]) => pattern.test(host))?.[1];
  const kind = chosen ?? recognised ?? (address.apiVersion ? 'azure' : 'plain');
  const family = FAMILIES.find(({ models, on }) => on.includes(kind) && models.test(name));
  const profile: Profile = { ...PROFILES[kind], ...family?.changes };
  if (kind === 'azure' && !((chosen ?? recognised) && azureHasResponses(path, address.apiVersion)))
    profile.api = 'chat';
  for (const [key, value] of Object.entries({ ...changes, ...(api && { api }) })) {
    if (value !== undefined) Object.assign(profile, { [key]: value });
  }
  // On Chat Completions the client puts its deployment in the URL, but Responses takes it as the model.
  const model = (profile.api === 'responses' && address.deploymentName) || name;
  // A history may be shown to a browser, so it does not spell out an internal address.
  const server = profile.replayScope === 'provider' ? kind : `${kind}:${digestOf(host, path).slice(0, 8)}`;
  return { model, profile, origin: { server, model } };
}
