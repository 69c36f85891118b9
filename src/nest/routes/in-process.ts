import { IncomingMessage, ServerResponse, type IncomingHttpHeaders, type Server } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import type { TLSSocket } from 'node:tls';

export interface RouteRequest {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string | undefined;
}

export interface RouteResponse {
  status: number;
  isJson: boolean;
  text: string;
}

/** Who is at the other end of a connection. */
export type Peer = Partial<TLSSocket>;

const END_OF_HEAD = '\r\n\r\n';

/**
 * Carries one request to a server without a network, and shows the caller's address and certificate as its own.
 * light-my-request would do as much, but it rewires the prototypes that Express shares with real requests.
 */
export class Connection extends Duplex {
  readonly remoteAddress: string | undefined;
  readonly remotePort: number | undefined;
  readonly encrypted: boolean | undefined;
  readonly authorized: boolean | undefined;
  readonly #peer: Peer;
  readonly #written: Buffer[] = [];

  constructor(peer: Peer) {
    super();
    this.#peer = peer;
    this.remoteAddress = peer.remoteAddress;
    this.remotePort = peer.remotePort;
    this.encrypted = peer.encrypted;
    this.authorized = peer.authorized;
  }

  /** Gives nothing if the connection is closed first. */
  send(
    server: Server,
    { method, url, headers, body }: RouteRequest,
    more?: object,
  ): Promise<RouteResponse | undefined> {
    const socket = this as unknown as Socket;
    const rawHeaders = Object.entries(headers).flatMap(([name, value]) => [name, String(value)]);
    // A response to HTTP/1.0 is not chunked, so its body is all that follows its head.
    const version = { httpVersion: '1.0', httpVersionMajor: 1, httpVersionMinor: 0 };
    const parts = { method, url, headers, rawHeaders, complete: true };
    const request = Object.assign(new IncomingMessage(socket), more, version, parts);
    if (body !== undefined) request.push(body);
    request.push(null);
    const response = new ServerResponse(request);
    response.assignSocket(socket);
    return new Promise((resolve) => {
      this.on('error', () => undefined).on('close', () => resolve(undefined));
      response.on('finish', () => {
        resolve(this.#read(response.statusCode));
        this.destroy();
      });
      server.emit('request', request, response);
    });
  }

  getPeerCertificate(detailed?: boolean): unknown {
    return this.#peer.getPeerCertificate?.(detailed);
  }

  address(): object {
    return this.#peer.address?.() ?? {};
  }

  setTimeout(): this {
    return this;
  }

  setNoDelay(): this {
    return this;
  }

  setKeepAlive(): this {
    return this;
  }

  override _read(): void {
    // The request already holds its whole body.
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#written.push(chunk);
    done();
  }

  #read(status: number): RouteResponse {
    const whole = Buffer.concat(this.#written).toString();
    const end = whole.indexOf(END_OF_HEAD, whole.indexOf(`HTTP/1.1 ${status}`));
    const isJson = /^content-type:.*\bjson\b/im.test(whole.slice(0, end));
    return { status, isJson, text: whole.slice(end + END_OF_HEAD.length) };
  }
}
