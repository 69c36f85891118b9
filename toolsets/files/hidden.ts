import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { invalidOptions } from '../limits.js';
import { pathTest } from './globs.js';

const DATA = '{json,yml,yaml,toml,ini,xml,csv,tsv,xlsx,cfg,conf,properties,db}';

const SECRETS = `
  .env* *.env *.env.{local,dev,development,prod,production,staging,test} .dev.vars .flaskenv
  .git .git-credentials .hg .svn
  .ssh .aws .azure .gcloud .gnupg .kube .docker .dockercfg .password-store .terraform .terraformrc
  .npmrc .yarnrc.yml .pypirc .netrc _netrc .pgpass .my.cnf .htpasswd .s3cfg .boto .vault-token .*_history
  credentials .credentials *credentials.${DATA} credentials[-_.]*.${DATA} .secrets {,.,*[-_.]}secret{,s}.${DATA}
  secrets.*.${DATA} client_secret*.json *service{,-,_}account*.json *-adminsdk-*.json *_accessKeys.csv token.json
  *passwords.{csv,tsv,xlsx}
  kubeconfig *.kubeconfig kubeconfig.{yml,yaml} wp-config.php
  *.tfstate *.tfstate.* *.tfvars *.tfvars.json
  *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.keytab *.kdbx *.ovpn *_{rsa,dsa,ecdsa,ed25519} id_{rsa,dsa,ecdsa,ed25519}*
  .toolwright-*.tmp`;

/** What people, editors and file managers add to the name of a copy: at its end, or before its extension. */
const COPY_SUFFIX =
  /(?:[~#]|[-_. ](?:bak|bkp?|backup|old|new|orig|original|save|copy|tmp|sw[op]|txt|gz|zip)\d*|[-_. ~]\d+)$/i;
const COPY_INFIX = /^(?:#|copy of )|(?: -)? copy(?: \d+)?| ?\(\d+\)/gi;

function originalsOf(name: string): string[] {
  let shortest = name.replace(COPY_INFIX, '');
  const names = shortest === name ? [] : [shortest];
  while (COPY_SUFFIX.test(shortest)) names.push((shortest = shortest.replace(COPY_SUFFIX, '')));
  // Vim keeps a copy of `x` in `.x.swp`.
  return /^\..*\.sw[op]$/i.test(name) ? [...names, name.slice(1, -4)] : names;
}

/** Whether a path has a name under which secrets are commonly kept, or is a copy of such a file. */
export const secretTest = () => pathTest(SECRETS.trim().split(/\s+/), originalsOf);

/** The names that lead from `root` down to `path`, unless it is elsewhere. */
export function namesFrom(root: string, path: string): string[] | undefined {
  const way = relative(root, path);
  const names = way.split(sep).filter(Boolean);
  return isAbsolute(way) || names[0] === '..' ? undefined : names;
}

/** Follows links as far as the path exists. */
function real(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
}

/**
 * A glob, and what it names below the root when read as a path of the application's: absolute, or from the home or
 * working folder. One that is meant as such a path but cannot be matched is refused, since it would protect nothing.
 */
export function readingsOf(glob: string, root: string, owner: string): string[] {
  const path = glob.replaceAll('\\', '/').replace(/^~(?=\/)/, () => homedir());
  if (!/\/./.test(path)) return [glob];
  const roots = [resolve(root), real(resolve(root))];
  const places = [resolve(path), resolve(root, path)].flatMap((place) => [place, real(place)]);
  const inside = places.flatMap((place) => roots.map((base) => namesFrom(base, place)?.join('/'))).filter(Boolean);

  const top = (place: string) => resolve(place).split(sep)[1] ?? '';
  const isBesideRoot = roots.some((base) => top(base) === top(path)) && !existsSync(join(root, top(path)));
  const leavesRoot = isAbsolute(path) ? isBesideRoot : path.startsWith('../');
  if (glob.startsWith('file:') || (leavesRoot && inside.length === 0)) {
    throw invalidOptions(owner, `"${glob}" names nothing inside the root. Write it from the root, as in "config/keys"`);
  }
  return [...new Set([glob, ...inside.map((way) => `/${way ?? ''}`)])];
}
