// Logging in and out, and the account's settings.
import { expect, test } from '../support/fixtures';
import { PASSWORD } from '../support/server';

test('one button registers or logs in, and leads back to where the player was', async ({ device }) => {
  const player = await device({ path: '/life/records' });
  await player.press('Log in');
  await expect(player.page.locator('main').getByRole('button')).toHaveText(['Show password', 'Register or log in']);
  await expect(player.page.getByRole('contentinfo')).toHaveCount(0);
  await player.submitLogin('Ada', 'short');
  await expect(player.page.getByRole('alert')).toContainText('8 to 256 characters');
  await player.submitLogin('Ada');
  await player.confirmNewAccount();
  await expect(player.toast).toContainText('Account created');
  await expect(player.page).toHaveURL(/\/life\/records$/);
  for (const path of ['/', '/life', '/library', '/settings']) {
    await player.open(path);
    await expect(player.page.getByRole('contentinfo')).toHaveText('AdaLog out');
  }

  await player.press('Log out');
  await player.press('Log in');
  await player.submitLogin('ADA', 'not the password');
  await expect(player.page.getByRole('alert')).toContainText('Wrong password');
  await player.submitLogin('ADA');
  await expect(player.toast).toContainText('Welcome back, Ada');
});

test('unticked, a guest’s records stay on the device and out of the account', async ({ device, server }) => {
  const player = await device();
  await player.save('the guest’s', 1);
  await player.press('Log in');
  await player.page.getByRole('checkbox').uncheck();
  await player.enterAs('ada');
  await player.expectSync('synced');
  await player.expectLibrary();
  expect(await (await server.account('ada')).names()).toEqual([]);
  await player.press('Log out');
  await player.expectSync('local', 1);
  await player.expectLibrary('the guest’s=1');
});

test('logging out with unsent changes first offers to sync, export or discard them', async ({ device, server }) => {
  const player = await device({ user: 'ada' });
  await player.setOffline(true);
  await player.save('unsent', 1);
  await player.chip.click();
  await expect(player.dialog).toContainText(/1 change is safe on this device.*unsent.*Last synced/);
  await player.press('Close');

  await player.press('Log out');
  await expect(player.dialog).toContainText('1 change exists only on this device');
  expect(String(await player.download(player.control('Export all')))).toContain('"name":"unsent"');
  await player.press('Sync, then log out');
  await expect(player.dialog).toContainText('cannot be reached');
  await player.setOffline(false);
  await player.press('Sync, then log out');
  await player.expectSync('local');

  await player.logIn('ada');
  await player.setOffline(true);
  await player.save('discarded', 2);
  await player.press('Log out');
  await player.press('Discard and log out');
  await player.expectSync('local');
  expect(await player.storedText()).not.toContain('"discarded');
  expect(await (await server.account('ada')).names()).toEqual(['unsent']);
});

test('changing the password signs out the other devices, which keep their records', async ({ device, server }) => {
  const [phone, laptop] = [await device({ user: 'ada' }), await device({ user: 'ada', path: '/settings' })];
  await phone.save('kept', 1);
  await phone.expectSync('synced');
  await laptop.press('Change password');
  const change = async (current: string, repeated: string) => {
    await laptop.field('Current password').fill(current);
    await laptop.field('New password').fill('a new password');
    await laptop.field('Repeat the new password').fill(repeated);
    await laptop.press('Change password', laptop.dialog);
  };
  await change(PASSWORD, 'a typo');
  await expect(laptop.dialog).toContainText('differ');
  await change('not the password', 'a new password');
  await expect(laptop.dialog.getByRole('alert')).toHaveText('That is not your password.');
  await change(PASSWORD, 'a new password');
  await expect(laptop.toast).toContainText('Password changed');

  await phone.expectSync('attention');
  await phone.expectLibrary('kept=1');
  await laptop.expectSync('synced');
  await server.account('ada', 'a new password');
});

test('settings list the devices and the storage used, and sign a device out', async ({ device }) => {
  const phone = await device({ user: 'ada' });
  await phone.save('one', 1);
  await phone.expectSync('synced');
  const laptop = await device({ user: 'ada', path: '/settings' });
  await expect(laptop.page.getByText(/On the server: \d+ B of 512 MiB, and 1 of 200,000 records/)).toBeVisible();
  await expect(laptop.page.getByText(/1 record · .*iB used of/)).toBeVisible();
  await expect(laptop.page.getByTestId('device')).toHaveText([/Chrome.*This device/, /Chrome.*Sign out/]);
  await laptop.press('Sign out');
  await expect(laptop.page.getByTestId('device')).toHaveCount(1);
  await expect(phone.page.getByRole('alert')).toContainText('This device was signed out');
});

test('deleting the account erases it from the server and the device', async ({ device, server }) => {
  const player = await device({ user: 'ada' });
  await player.save('doomed board', 1);
  await player.expectSync('synced');
  await player.press('Settings');
  await player.press('Delete account');
  await player.field('Password').fill(PASSWORD);
  await player.press('Delete for good');
  await expect(player.toast).toContainText('Your account has been deleted');
  await player.expectSync('local');
  expect(await player.storedText()).not.toContain('doomed board');
  expect((await server.call('GET', '/records?kind=life')).json.records).toEqual([]);
});

test('the app asks for persistent storage at the first save, and says what is at risk', async ({ device }) => {
  const player = await device({
    prepare: () => {
      if (!isSecureContext) return;
      navigator.storage.persisted = async () => sessionStorage.getItem('asked') === '2';
      navigator.storage.persist = () => {
        sessionStorage.setItem('asked', String(Number(sessionStorage.getItem('asked')) + 1));
        return navigator.storage.persisted();
      };
    },
  });
  await player.save('here', 1);
  await player.press('Settings');
  await expect(player.page.getByText('1 record exists only on this device')).toBeVisible();
  await expect(player.page.getByText('The browser may clear')).toBeVisible();
  await player.press('Ask to keep it');
  await expect(player.page.getByText('The browser has promised')).toBeVisible();
});
