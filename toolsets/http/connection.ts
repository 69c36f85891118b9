import { lookup } from 'node:dns/promises';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { isPublicAddress } from './address.js';
import { untilAborted } from '../../src/core/abort.js';
import { notPublic } from './errors.js';
import { portOf } from './hosts.js';

/** How names are resolved and sockets opened. The address rule stands between the two, whoever provides them. */
export interface Network {
  /** Gives a host name's IP addresses; the system's resolver by default. */
  resolve?: (hostname: string) => Promise<string[]>;
  /** Opens a TCP connection to one of the addresses, all of which have passed the rule. */
  connect?: (addresses: string[], port: number) => Socket;
  /** Certificate authorities to trust in place of Node's own, as PEM text. */
  ca?: string | string[];
}

const resolveBySystem = async (hostname: string) => (await lookup(hostname, { all: true })).map((each) => each.address);

/** Node tries the addresses in turn, and has no name that it could resolve a second time. */
const connectToAny = (addresses: string[], port: number) =>
  connect({
    host: 'checked.invalid',
    port,
    autoSelectFamily: true,
    // Node's 250 ms would give up on a distant server that is about to answer.
    autoSelectFamilyAttemptTimeout: 2_000,
    lookup: (_host, _options, found) => {
      // Later, as a real lookup would be, so that the socket has its listeners before it can fail.
      setImmediate(() =>
        found(
          null,
          addresses.map((address) => ({ address, family: isIP(address) })),
        ),
      );
    },
  });

/** Resolves a URL's host once and checks every address. Gives the way to connect to those addresses and no other. */
export async function checkedConnector(
  url: URL,
  mayBePrivate: boolean,
  network: Network,
  signal: AbortSignal,
): Promise<() => Socket> {
  const { resolve = resolveBySystem, connect = connectToAny, ca } = network;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = isIP(host) ? [host] : await untilAborted(resolve(host), signal);
  if (addresses.length === 0) throw Object.assign(new Error(`${host} has no address`), { code: 'ENOTFOUND' });
  if (!mayBePrivate && !addresses.every(isPublicAddress)) throw notPublic(url);
  return () => {
    const socket = connect(addresses, portOf(url));
    return url.protocol === 'https:' ? connectTls({ socket, host, ca, servername: isIP(host) ? '' : host }) : socket;
  };
}
