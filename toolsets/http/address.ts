import { BlockList, isIP } from 'node:net';

/** What the internet does not route, and the one public address that is a cloud's own service. */
const SPECIAL_IPV4 = [
  '0.0.0.0/8', // This host
  '10.0.0.0/8', // Private
  '100.64.0.0/10', // Carrier-grade NAT
  '127.0.0.0/8', // Loopback
  '168.63.129.16/32', // Azure's platform
  '169.254.0.0/16', // Link-local, with the metadata services
  '172.16.0.0/12', // Private
  '192.0.0.0/24', // Protocol assignments
  '192.0.2.0/24', // Documentation
  '192.88.99.0/24', // 6to4 relays
  '192.168.0.0/16', // Private
  '198.18.0.0/15', // Benchmarking
  '198.51.100.0/24', // Documentation
  '203.0.113.0/24', // Documentation
  '224.0.0.0/3', // Multicast, reserved and broadcast
];

/** An IPv6-only network reaches IPv4 addresses under this prefix, so there the IPv4 rule applies. */
const NAT64 = '64:ff9b::';

function blockList(family: 'ipv4' | 'ipv6', subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [network = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(network, Number(bits), family);
  }
  return list;
}

const specialIpv4 = blockList('ipv4', SPECIAL_IPV4);
const globalIpv6 = blockList('ipv6', ['2000::/3', `${NAT64}/96`]);
const specialIpv6 = blockList('ipv6', [
  '2001::/23', // Protocol assignments, with Teredo
  '2001:db8::/32', // Documentation
  '2002::/16', // 6to4
  '3fff::/20', // Documentation
  ...SPECIAL_IPV4.map((subnet) => NAT64 + subnet.replace(/\d+$/, (bits) => String(96 + Number(bits)))),
]);

/**
 * Whether an IP address is on the public internet. Anything that is not an address is not.
 *
 * @example
 * isPublicAddress('192.168.1.1'); // false
 */
export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !specialIpv4.check(address, 'ipv4');
  return isIP(address) === 6 && globalIpv6.check(address, 'ipv6') && !specialIpv6.check(address, 'ipv6');
}
