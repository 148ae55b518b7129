// Other things that answer a browser: a proxy that misbehaves on request, and a plain static host.
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { createServer, request as send, type IncomingMessage, type Server as HttpServer, type ServerResponse } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Server } from './server';

export interface Exchange {
  path: string;
  body: Buffer;
  response: ServerResponse;
  /** Asks the real server. The result sends its answer on, when called. */
  forward(): Promise<() => void>;
}

export abstract class Host {
  protected readonly http: HttpServer = createServer((request, response) => {
    this.answer(request, response).catch(() => response.destroy());
  });

  protected abstract answer(request: IncomingMessage, response: ServerResponse): Promise<void>;

  async start(): Promise<this> {
    await once(this.http.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.http.address() as AddressInfo).port}`;
  }

  stop(): void {
    this.http.close().closeAllConnections();
  }
}

export class FaultyProxy extends Host {
  /** Handles the requests whose path contains the key. */
  readonly faults = new Map<string, (exchange: Exchange) => unknown>();
  passesWebSockets = true;
  private readonly tunnels = new Set<Duplex>();

  constructor(private readonly server: Server) {
    super();
    this.http.on('upgrade', (request, socket) => this.tunnel(request, socket));
  }

  /** Applies a fault to the next such request, and resolves when it has run. */
  once(path: string, fault: (exchange: Exchange) => unknown): Promise<void> {
    return new Promise((resolve) => {
      this.faults.set(path, async (exchange) => {
        this.faults.delete(path);
        await fault(exchange);
        resolve();
      });
    });
  }

  protected async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path, body] = [request.url ?? '', await buffer(request)];
    const forward = async (): Promise<() => void> => {
      const upstream = send(this.server.url + path, { method: request.method, headers: request.headers, agent: false }).end(body);
      const [answer] = (await once(upstream, 'response')) as [IncomingMessage];
      const bytes = await buffer(answer);
      return () => response.writeHead(answer.statusCode ?? 502, { ...answer.headers, connection: 'close' }).end(bytes);
    };
    const fault = [...this.faults].find(([part]) => path.includes(part))?.[1];
    await (fault ? fault({ path, body, response, forward }) : (await forward())());
  }

  private tunnel(request: IncomingMessage, socket: Duplex): void {
    if (!this.passesWebSockets) return void socket.destroy();
    const upstream = connect(this.server.port, '127.0.0.1');
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    upstream.write(`GET ${request.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    for (const [from, to] of [[socket, upstream], [upstream, socket]]) {
      this.tunnels.add(from.on('error', () => to.destroy()));
      from.pipe(to);
    }
  }

  stop(): void {
    this.tunnels.forEach((socket) => socket.destroy());
    super.stop();
  }
}

const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.wasm': 'application/wasm',
  '.svg': 'image/svg+xml',
};

/** Serves files and folders, and knows nothing of the app's routes. */
export class StaticHost extends Host {
  constructor(private readonly folder: string) {
    super();
  }

  protected async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    let file = join(this.folder, new URL(request.url ?? '', this.url).pathname);
    if (existsSync(file) && statSync(file).isDirectory()) file = join(file, 'index.html');
    if (!existsSync(file)) return void response.writeHead(404).end();
    response.writeHead(200, { 'content-type': MEDIA_TYPES[extname(file)] ?? 'application/octet-stream' }).end(readFileSync(file));
  }
}
