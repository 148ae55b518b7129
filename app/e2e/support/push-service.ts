// A push service on loopback. It checks each request's signature, and decrypts its message as a browser would.
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Delivery {
  path: string;
  headers: IncomingHttpHeaders;
  /** These are the claims of the request's signature, if that is right. */
  claims?: Record<string, unknown>;
  serverKey: string;
  text: string;
}

const derive = (secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number) => Buffer.from(hkdfSync('sha256', secret, salt, info, bytes));

function signedClaims(token: string, serverKey: string): Record<string, unknown> | undefined {
  const point = Buffer.from(serverKey, 'base64url');
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((part) => part.toString('base64url'));
  const key = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' });
  const [head, claims, signature] = token.split('.');
  const isSigned = verify('sha256', Buffer.from(`${head}.${claims}`), { key, dsaEncoding: 'ieee-p1363' }, Buffer.from(signature, 'base64url'));
  return isSigned ? JSON.parse(Buffer.from(claims, 'base64url').toString()) : undefined;
}

export class PushService {
  readonly deliveries: Delivery[] = [];
  /** A path that is not in here gets 201. Every answer names `/elsewhere` as its location. */
  readonly statuses = new Map<string, number>();
  private readonly browserKey = createECDH('prime256v1');
  private readonly authSecret = randomBytes(16);
  private readonly listener = createServer(async (request, response) => {
    const [, token, serverKey] = /^vapid t=(.*), k=(.*)$/.exec(request.headers.authorization ?? '')!;
    const text = this.decrypt(await buffer(request));
    this.deliveries.push({ path: request.url!, headers: request.headers, claims: signedClaims(token, serverKey), serverKey, text });
    response.writeHead(this.statuses.get(request.url!) ?? 201, { location: '/elsewhere' }).end();
  });

  get origin(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    this.browserKey.generateKeys();
    await once(this.listener.listen(0, '127.0.0.1').unref(), 'listening');
    return this;
  }

  subscription(path: string): { endpoint: string; keys: { p256dh: string; auth: string } } {
    return { endpoint: this.origin + path, keys: { p256dh: this.browserKey.getPublicKey('base64url'), auth: this.authSecret.toString('base64url') } };
  }

  private decrypt(body: Buffer): string {
    const [salt, senderKey, record] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), this.browserKey.getPublicKey(), senderKey]);
    const secret = derive(this.browserKey.computeSecret(senderKey), this.authSecret, info, 32);
    const cipher = createDecipheriv('aes-128-gcm', derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16), derive(secret, salt, 'Content-Encoding: nonce\0', 12));
    cipher.setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([cipher.update(record.subarray(0, -16)), cipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }
}
