// The site on a host that only serves files.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import { StaticHost } from '../support/hosts';
import { Netcat, Online } from '../support/online';
import { playEachGame } from '../support/tour';

test('with no API every game plays, and whatever needs a server says that there is none', async ({ device, site }) => {
  const host = await new StaticHost(site).start();
  const player = await device({ origin: host.url, path: '/' });
  await playEachGame(player);
  await player.offlineReady();

  const saysSo = () => expect(player.page.getByText('No Tessera server answers at this site')).toBeVisible();
  await player.open('/login');
  await player.submitLogin('ada');
  await saysSo();
  await player.open('/gomoku/online');
  await saysSo();
  await player.open('/piano/gallery');
  await saysSo();
  host.stop();
});

test('the static site on another origin logs in, syncs and plays online, if the server allows that origin', async ({ device, server, site }) => {
  writeFileSync(join(site, 'config.json'), JSON.stringify({ api: `${server.url}/` }));
  const host = await new StaticHost(site).start();
  const player = await device({ origin: host.url, path: '/login' });
  await player.submitLogin('ada');
  await expect(player.page.getByRole('alert')).toContainText('cannot be reached');

  await server.start('--allow-origin', host.url);
  await player.enterAs('ada');
  await player.expectSync('synced');
  await player.save('from afar', 2);
  await player.expectSync('synced');
  const account = await server.account('ada');
  expect(await account.names()).toEqual(['from afar']);
  await account.add(['from the script']);
  await player.expectLibrary('from afar=2', 'from the script=5');

  const web = new Online(player);
  await player.visit('/gomoku/online');
  const nc = new Netcat(server, 'bob');
  nc.send('enter room 1');
  await web.sit(1);
  if (!(await web.isBlack())) nc.send('put 14 14');
  await web.play('a15');
  await nc.until(/put 0 0$/);
  host.stop();
});
