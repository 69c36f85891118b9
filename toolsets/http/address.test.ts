import fc from 'fast-check';
import { extractTools } from 'toolwright';
import { PUBLIC, redirector, serve } from './fixtures/loopback.js';
import { HttpTools, isPublicAddress } from './index.js';

const fetchUrl = (options, url) => extractTools(new HttpTools(options)).call('fetch_url', { url });
const words = (text) => text.trim().split(/\s+/);

describe('isPublicAddress', () => {
  test.each(
    words(`0.0.0.0 10.0.0.1 10.255.255.255 100.64.0.0 100.100.100.200 127.0.0.1 127.255.255.254 168.63.129.16
      169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.192 192.168.0.1 198.18.0.1 224.0.0.1 255.255.255.255
      :: ::1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 fc00::1
      fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 localhost 1.2.3 0177.0.0.1`),
  )('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(
    words('1.1.1.1 9.255.255.255 11.0.0.0 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 2606:4700::1111'),
  )('%s is public', (address) => expect(isPublicAddress(address)).toBe(true));

  test('NAT64 follows the IPv4 rule', () => {
    const agrees = (address) => isPublicAddress(`64:ff9b::${address}`) === isPublicAddress(address);
    fc.assert(fc.property(fc.ipV4(), agrees), { seed: 1, numRuns: 500 });
  });
});

describe('the address rule', () => {
  const names = { localhost: ['127.0.0.1'], 'wiki.test': ['10.0.0.5'], 'mixed.test': [PUBLIC, '::1'] };

  test.each(
    words(`127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 0 ①②⑦.0.0.1 127.0.0.1. [::1] [::ffff:127.0.0.1] 169.254.169.254
      localhost LOCALHOST wiki.test mixed.test`),
  )('refuses %s, directly and after a redirect', async (host) => {
    const { network, dialled } = await serve(redirector, { names });
    expect((await fetchUrl({ network }, `http://${host}/`)).error.code).toBe('http_private_address');
    expect(dialled).toEqual([]);

    const to = encodeURIComponent(new URL(`http://${host}/`).href);
    const result = await fetchUrl({ network }, `http://site.test/?to=${to}`);
    expect(result.error.code).toBe('http_private_address');
    expect(result.text).not.toContain('10.0.0.5');
    expect(dialled).toEqual([`${PUBLIC} 80`]);
  });

  test('connects to the address that it checked, and checks again for each request', async () => {
    const { network, dialled } = await serve(redirector);
    const answers = [[PUBLIC], ['127.0.0.1']];
    const rebinding = { ...network, resolve: async () => answers.shift() };
    const result = await fetchUrl({ network: rebinding }, 'http://site.test/?to=/next');
    expect(result.error.code).toBe('http_private_address');
    expect(dialled).toEqual([`${PUBLIC} 80`]);
  });

  test('allows a private host by its name and port, and nothing that it redirects to', async () => {
    const { network } = await serve(redirector, { names });
    const options = { network, allowPrivate: ['Wiki.test', 'localhost:3000'] };
    for (const url of ['http://wiki.test:81/', 'http://localhost:3000/']) {
      expect((await fetchUrl(options, url)).ok).toBe(true);
    }
    for (const url of ['http://localhost/', 'http://10.0.0.5/', 'http://wiki.test/?to=http://127.0.0.1:3000']) {
      expect((await fetchUrl(options, url)).error.code).toBe('http_private_address');
    }
  });

  test("Node's connector goes to the resolved address", async () => {
    const { port, requests } = await serve(redirector);
    const network = { resolve: async () => ['127.0.0.1'] };
    expect((await fetchUrl({ network }, `http://site.test:${port}/`)).error.code).toBe('http_private_address');
    expect((await fetchUrl({ network, allowPrivate: ['site.test'] }, `http://site.test:${port}/`)).ok).toBe(true);
    expect(requests.map(({ headers }) => headers.host)).toEqual([`site.test:${port}`]);
  });

  test.each(['file:///notes.txt', 'ftp://site.test/', 'data:,hi', 'http://ada:hunter2@site.test/'])(
    'refuses %s, directly and after a redirect',
    async (url) => {
      const { network, dialled } = await serve(redirector);
      for (const each of [url, `http://site.test/?to=${url}`]) {
        const result = await fetchUrl({ network }, each);
        expect(result.error.code).toBe('http_bad_url');
        expect(result.text).not.toContain('hunter2');
      }
      expect(dialled).toHaveLength(1);
    },
  );

  test('onlyHosts holds across redirects, and opens no private address', async () => {
    const { network } = await serve(redirector, { names });
    const options = { network, onlyHosts: ['*.docs.test', 'wiki.test'] };
    expect((await fetchUrl(options, 'http://en.docs.test/')).ok).toBe(true);
    expect((await fetchUrl(options, 'http://wiki.test/')).error.code).toBe('http_private_address');
    for (const url of ['http://mydocs.test/', 'http://en.docs.test.other.test/', 'http://a.docs.test/?to=//b.test']) {
      expect((await fetchUrl(options, url)).error.code).toBe('http_host_not_allowed');
    }
  });

  test.each([
    { onlyhosts: [] },
    { onlyHosts: 'a.test' },
    { allowPrivate: ['http://a'] },
    { allowPrivate: ['*'] },
    { maxBytes: 0 },
  ])('refuses the options %j', (options) =>
    expect(() => new HttpTools(options)).toThrow(expect.objectContaining({ code: 'invalid_toolset_options' })),
  );
});
