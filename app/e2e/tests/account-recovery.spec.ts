// A mistyped name, a forgotten password, and a server that was restored.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import type { Player } from '../support/player';
import { PASSWORD } from '../support/server';

async function recover(player: Player, code: string): Promise<void> {
  await player.field('Username').fill('mia');
  await player.field('Recovery code').fill(code);
  await player.field('New password').fill('a new password');
  await player.field('Repeat the new password').fill('a new password');
  await player.press('Recover the account');
}

test('a mistyped name makes no account, and moves no record', async ({ device, server }) => {
  const mia = await server.account('mia');
  const player = await device();
  await player.save('mine', 1);
  await player.press('Log in');
  await player.submitLogin('miaa');
  await expect(player.page.getByText('There is no account named “miaa”')).toBeVisible();
  await expect(player.field('Repeat password')).toBeFocused();
  await expect(player.field('Password')).toHaveAttribute('autocomplete', 'new-password');
  await player.field('Repeat password').fill('another password');
  await player.press('Create account');
  await expect(player.page.getByRole('alert')).toContainText('differ');

  await player.field('Username').fill('mia');
  await player.press('Show password');
  await expect(player.field('Password')).toHaveAttribute('type', 'text');
  await player.press('Register or log in');
  await expect.poll(() => mia.names()).toEqual(['mine']);
  expect((await server.call('POST', '/session', undefined, { username: 'miaa', password: PASSWORD, register: false })).status).toBe(404);
});

test('a name with an invisible character, or one that looks like another, is refused', async ({ device, server }) => {
  await server.account('ada');
  const player = await device({ path: '/login' });
  for (const [name, cause] of [['ada\u200b', 'invisible characters'], ['\u0430da', 'looks too much like']]) {
    await player.submitLogin(name);
    await expect(player.page.getByRole('alert')).toContainText(cause);
  }
});

test('the recovery code can be saved, works once, signs out other devices, and can be renewed', async ({ device, server }) => {
  const phone = await device({ path: '/login' });
  await phone.submitLogin('mia');
  await phone.field('Repeat password').fill(PASSWORD);
  await phone.press('Create account');
  const code = await phone.page.getByTestId('recovery-code').innerText();
  expect(String(await phone.download(phone.control('Download')))).toContain(code);
  await phone.press('Continue');
  await phone.save('kept', 1);
  await phone.expectSync('synced');
  expect(await phone.storedText()).not.toContain(code);

  const laptop = await device({ path: '/login' });
  await laptop.press('Use a recovery code');
  await recover(laptop, 'AAAAA-AAAAA-AAAAA-AAAAA');
  await expect(laptop.page.getByRole('alert')).toContainText('do not belong together');
  await recover(laptop, ` ${code.toLowerCase()} `);
  const second = await laptop.page.getByTestId('recovery-code').innerText();
  await laptop.press('Continue');
  await laptop.expectLibrary('kept=1');
  await expect(phone.page.getByRole('alert')).toContainText('This device was signed out');

  await laptop.press('Settings');
  await laptop.press('New recovery code');
  await laptop.field('Password').fill('a new password');
  await laptop.press('Make the code');
  const third = await laptop.page.getByTestId('recovery-code').innerText();
  for (const [tried, status] of [[code, 401], [second, 401], [third, 200]] as const) {
    expect((await server.call('POST', '/recovery', undefined, { username: 'mia', code: tried, password: PASSWORD })).status).toBe(status);
  }
});

test('after a restore over an unreadable database, public records wait until their owner has been heard', async ({ device, server, folder }) => {
  const phone = await device({ user: 'ada' });
  await phone.publish('shown', 1);
  await phone.publish('withdrawn', 2);
  await (await server.account('bo')).add(['of bo']);
  await phone.expectSync('synced');
  server.run('backup', join(folder, 'backup'));
  await phone.press('Unpublish', phone.page.locator('form'));
  await expect(phone.visibility).toHaveText('Private');
  await server.stop();
  writeFileSync(join(server.data, 'tessera.redb'), 'scrambled'.repeat(9999));
  server.run('restore', join(folder, 'backup'));
  await server.start();
  const listed = async () => (await server.call('GET', '/records?kind=life')).json.records.map((record: any) => record.name);
  expect(await listed()).toEqual([]);

  await phone.logInAgain();
  await expect.poll(listed).toEqual(['shown']);
  const bo = await device({ user: 'bo' });
  await bo.press('Show them now');
  await expect.poll(listed).toEqual(['of bo', 'shown']);
  await expect(bo.page.getByRole('alert')).toHaveCount(0);
});
