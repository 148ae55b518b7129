// The server gives every answer that docs/openapi.json lists, in exactly the shape it lists.
import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from '../support/fixtures';
import { PushService } from '../support/push-service';
import { GLIDER, PASSWORD } from '../support/server';

// The document lets answers grow. Here a field that it does not name is an error.
const closed = (_: string, value: any) => (value?.type === 'object' ? { additionalProperties: false, ...value } : value);
const document = JSON.parse(readFileSync(new URL('../../../docs/openapi.json', import.meta.url), 'utf8'), closed);
const ajv = new Ajv2020({ strict: false });

function expectShape(content: any, value: unknown, what: string) {
  const schema = content?.['application/json'].schema;
  if (!schema) return expect(value, what).toBeUndefined();
  expect(ajv.validate({ ...schema, components: document.components }, value), `${what}: ${ajv.errorsText()}`).toBe(true);
}

test('the API is as the OpenAPI document says', async ({ server, device }) => {
  const seen = new Set<string>();
  const call = async (status: number, method: string, address: string, token?: string, body?: object) => {
    const [path, query] = address.replace(/\/i?[0-9a-f]{16,}/, '/{id}').split('?');
    const operation = document.paths[`/api/v1${path}`][method.toLowerCase()];
    const answer = await server.call(method, address, token, body);
    const what = `${method} ${path} ${status}`;
    expect(answer.status, what).toBe(status);
    if (status !== 400) expectShape(operation.requestBody?.content, body, what);
    expect(operation.parameters?.map((it: any) => it.name) ?? []).toEqual(expect.arrayContaining([...new URLSearchParams(query).keys()]));
    expectShape(operation.responses[status].content, answer.json, what);
    seen.add(what);
    return answer.json;
  };
  const pushService = await new PushService().start();
  await server.start('--push-origin', pushService.origin, '--max-records', '2', '--max-push-changes', '5', '--guesses-per-user', '5');
  const ada = { username: 'ada', password: PASSWORD, device: 'script' };
  const change = { op: 'upsert', kind: 'life', name: 'a', base: null, title: 'A', visibility: 'public', body: { v: 1, rle: GLIDER } };
  const push = (...changes: object[]) => ({ client: String(seen.size), changes: changes.map((it, index) => ({ seq: index + 1, ...change, ...it })) });

  await call(200, 'GET', '/health');
  const { recovery_code: code } = await call(200, 'POST', '/session', undefined, ada);
  const { token } = await call(200, 'POST', '/recovery', undefined, { ...ada, code });
  await call(400, 'POST', '/recovery', undefined, {});
  await call(200, 'POST', '/account/recovery', token, { password: PASSWORD });
  await call(400, 'POST', '/session', undefined, {});
  await call(404, 'POST', '/session', undefined, { ...ada, account: 'another' });
  await call(200, 'POST', '/sync/push', token, push({ rev: '1-2', ancestry: ['2-1'] }));
  const varied = push({ body: { v: 1, rle: 'o!' } }, { body: { v: 9 } }, { name: 'no room' }, { op: 'delete', name: 'gone' });
  const { results, head, epoch } = await call(200, 'POST', '/sync/push', token, { ...varied, defer: true });
  expect(results.map((result: any) => result.status)).toEqual(['conflict', 'rejected', 'deferred', 'applied']);
  await call(400, 'POST', '/sync/push', token, {});
  await call(409, 'POST', '/sync/push', token, { ...push(), epoch: 'another' });
  await call(413, 'POST', '/sync/push', token, push({}, {}, {}, {}, {}, {}));
  await call(507, 'POST', '/sync/push', token, push({ name: 'no room' }));
  await call(200, 'GET', `/sync/pull?bytes=9999&seen=${head}&epoch=${epoch}`, token);
  await call(400, 'GET', '/sync/pull?cursor=junk', token);
  await call(409, 'GET', '/sync/pull?epoch=another', token);
  await call(400, 'GET', '/sync/live');
  await call(400, 'GET', '/gomoku/live');
  await call(200, 'GET', '/gomoku/ratings');
  await call(200, 'GET', '/gomoku/profile?user=ada', token);
  await call(400, 'GET', '/gomoku/profile');
  await call(404, 'GET', '/gomoku/profile?user=nobody');
  await call(200, 'GET', '/records?kind=life&user=ada&limit=1');
  await call(400, 'GET', '/records');
  await call(200, 'GET', '/leaderboard?kind=blocks&board=sprint&limit=5');
  await call(400, 'GET', '/leaderboard?kind=life&board=sprint');
  await call(200, 'GET', '/record?kind=life&user=ada&name=a');
  await call(400, 'GET', '/record');
  await call(404, 'GET', '/record?kind=life&user=ada&name=gone');
  await call(200, 'POST', '/account/release', token, {});
  await call(409, 'POST', '/account/release', token, { epoch: 'another' });

  const bo = await server.account('bo');
  await bo.add(['deleted']);
  await call(200, 'POST', '/sync/push', bo.token, { client: 'bo', changes: [{ seq: 1, op: 'delete', kind: 'life', name: 'deleted', base: (await bo.records())[0].rev }] });
  for (const path of ['/history?kind=life&name=deleted&', '/trash?']) {
    expect((await call(200, 'GET', `${path}cursor=`, bo.token)).versions).toHaveLength(1);
    await call(400, 'GET', `${path}cursor=junk`, bo.token);
    await call(401, 'GET', path);
  }

  const { page } = await device();
  for (const [path, first] of [['/sync/live', { head }], ['/gomoku/live', { type: 'welcome', you: { name: 'ada', standing: { rated: 1500 } }, resume: null }]] as const) {
    const heard = page.evaluate(([address, hello]) => {
      const socket = new WebSocket(`ws://${location.host}/api/v1${address}`);
      socket.addEventListener('open', () => socket.send(hello));
      return new Promise((resolve) => socket.addEventListener('message', (event) => resolve(JSON.parse(event.data))));
    }, [path, JSON.stringify({ token })]);
    expect(await heard).toEqual(first);
    seen.add(`GET ${path} 101`);
  }

  const proposal = { game: 'gomoku', opponent: 'bo', colour: 'black', days_per_move: 3, rated: false };
  const unknown = '0'.repeat(16);
  await call(403, 'POST', '/challenges', token, proposal);
  await call(404, 'POST', '/friends', token, { username: 'nobody' });
  await call(200, 'POST', '/friends', token, { username: 'bo' });
  const invitation = await call(200, 'POST', '/friends/invitations', token, { game: 'gomoku', terms: { rule: 'renju' } });
  await call(200, 'GET', `/friends/invitations/${invitation.code}`);
  await call(200, 'POST', `/friends/invitations/${invitation.code}/accept`, bo.token);
  await call(404, 'GET', `/friends/invitations/${invitation.code}`);
  expect((await call(200, 'GET', '/friends', bo.token)).friends).toHaveLength(1);
  await call(200, 'GET', '/leaderboard?kind=blocks&board=sprint&friends=true', token);
  await call(400, 'POST', '/challenges', token, { ...proposal, days_per_move: 15 });
  const [accepted, declined] = [await call(200, 'POST', '/challenges', token, proposal), await call(200, 'POST', '/challenges', token, proposal)];
  await call(200, 'POST', '/actions', bo.token, { decline: { challenge: declined.id } });
  await call(200, 'GET', '/challenges', token);
  await call(409, 'POST', `/challenges/${declined.id}/accept`, bo.token);
  await call(404, 'POST', `/challenges/${accepted.id}/accept`, token);
  const { game } = await call(200, 'POST', `/challenges/${accepted.id}/accept`, bo.token);
  for (const [status, row] of [[400, 15], [200, 6], [200, 6], [409, 8]]) await call(status, 'POST', `/games/${game}/moves`, token, { ply: 0, row, col: 7 });
  const acts = [{ say: 'hello' }, 'resign', 'abort'].map((step, index) => ({ id: `${unknown}${index}`, action: { play: { game, step } } }));
  expect((await call(200, 'POST', '/mailbox', token, { acts })).outcomes.map((it: any) => it.refusal)).toEqual([undefined, undefined, 'game_over']);
  expect(await call(200, 'GET', `/games/${game}`, bo.token)).toMatchObject({ moves: [[6, 7]], result: 'white' });
  await call(404, 'GET', `/games/${unknown}`, token);
  await call(200, 'GET', '/games', token);
  await call(200, 'GET', '/sync/pull', token);
  await call(400, 'POST', '/notifications', token, {});
  await call(204, 'POST', '/notifications', token, pushService.subscription('/script'));
  await call(200, 'GET', '/notifications', token);
  await call(204, 'DELETE', '/notifications', token);

  await call(200, 'GET', '/registration?invitation=none');
  await call(404, 'GET', '/account/link', bo.token);
  const link = await call(200, 'POST', '/account/link', bo.token, { site: server.url });
  const [claim, approval] = [{ code: link.code, secret: 's'.repeat(16), device: 'tablet' }, { code: link.code, approve: true }];
  await call(200, 'POST', '/link', undefined, claim);
  await call(200, 'GET', '/account/link', bo.token);
  await call(200, 'POST', '/account/link/answer', bo.token, approval);
  await call(204, 'POST', '/account/link/answer', bo.token, { ...approval, approve: false });
  await call(404, 'POST', '/account/link/answer', token, approval);
  await call(200, 'POST', '/link', undefined, claim);
  for (const status of [404, 404, 404, 404, 404, 429]) await call(status, 'POST', '/link', undefined, { ...claim, code: 'wrong' });

  await server.account('ada');
  const { devices } = await call(200, 'GET', '/account', token);
  await call(204, 'DELETE', `/account/device?id=${devices.find((it: any) => !it.current).id}`, token);
  await call(404, 'DELETE', '/account/device?id=none', token);
  await call(400, 'POST', '/account/password', token, {});
  await call(204, 'POST', '/account/password', token, { password: PASSWORD, new_password: PASSWORD });
  for (const status of [401, 429]) {
    await call(status, 'POST', '/session', undefined, { ...ada, password: 'wrong' });
    await call(status, 'POST', '/account/password', token, { password: 'wrong', new_password: PASSWORD });
    await call(status, 'POST', '/account/delete', token, { password: 'wrong' });
    await call(status, 'POST', '/account/recovery', token, { password: 'wrong' });
    await call(status, 'POST', '/recovery', undefined, { ...ada, code });
  }
  await call(204, 'POST', '/account/delete', (await server.account('bo')).token, { password: PASSWORD });
  await call(204, 'DELETE', '/session', token);
  await call(401, 'POST', '/sync/push', token, push());
  await call(401, 'POST', '/account/release', token, {});
  for (const [method, path] of [['DELETE', '/session'], ['GET', '/sync/pull'], ['GET', '/account'], ['DELETE', '/account/device?id=a']]) {
    await call(401, method, path, token);
  }
  await server.start('--close-registration');
  await call(403, 'POST', '/session', undefined, { ...ada, username: 'cy' });

  const documented = Object.entries<any>(document.paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).flatMap(([method, { responses }]) =>
      Object.keys(responses).filter((status) => status !== 'default').map((status) => `${method.toUpperCase()} ${path.replace('/api/v1', '')} ${status}`),
    ),
  );
  expect([...seen].toSorted()).toEqual(documented.toSorted());
});
