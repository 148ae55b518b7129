// Piano Runner's gallery: publishing, finding, keeping, remixing and racing.
import { spawnSync } from 'node:child_process';
import { expect, test } from '../support/fixtures';
import { Piano, ears, quarters } from '../support/piano';
import { command } from '../support/server';

const WALK = 'title: <b>A walk</b>\n1=C\n1 2 3 4';
const STORM = `title: Storm\n1=C tempo=200\n${"(1 2 3 4 5 6 7 1')__ ".repeat(500)}`;
const song = (text: string) => ({ kind: 'piano-song', body: { v: 1, text } });

test('a published song is found, heard, kept for offline play, remixed with credit and taken back', async ({
  device,
  server,
}) => {
  await (await server.account('cy')).add(['thunder'], song(STORM));
  const ada = await device({ user: 'ada', permissions: ['clipboard-read', 'clipboard-write'] });
  await new Piano(ada).compose('a/b?', WALK);
  await ada.press('Share');
  await ada.press('Publish', ada.dialog);
  await expect(ada.dialog).toContainText('It is in the gallery.');
  await ada.press('Copy the link');
  await expect(ada.toast).toContainText('copied');
  const link = new URL(await ada.page.evaluate(() => navigator.clipboard.readText())).pathname;

  const bo = await device({ path: '/piano/gallery', prepare: ears });
  const piano = new Piano(bo);
  await expect(bo.rows).toHaveText([/a\/b\?<b>A walk<\/b>ada0:02Easy/, /thunderStormcy.*Expert/]);
  await bo.field('Expert').check();
  await expect(bo.rows).toHaveText([/thunder/]);
  await bo.field('Search').fill('WALK');
  await expect(bo.rows).toHaveCount(0);
  await bo.field('All').check();
  await expect(bo.rows).toHaveText([/A walk/]);
  await bo.press('Preview');
  await expect.poll(async () => (await piano.heard()).some((sound) => !sound.isClick)).toBe(true);
  await bo.page.keyboard.press('Escape');
  await bo.press('ada');
  await expect(bo.page.getByRole('heading', { level: 1 })).toHaveText('Songs by ada');
  await expect(bo.rows).toHaveText([/A walk/]);

  await bo.open(link);
  await bo.press('Keep a copy');
  await expect(bo.toast).toContainText('among your own');
  await bo.press('Remix');
  await piano.text.fill('title: A run\n1=C\n5 6');
  await expect(bo.field('Record name')).toHaveValue('a/b? (2)');
  await bo.saveAs('remixed');
  await bo.visit('/piano/play/song%2Fremixed');
  await expect(bo.page.getByTestId('credits')).toHaveText(/Based on “.a\/b\?.” by .ada/);

  await ada.press('Unpublish');
  await expect(ada.dialog).toContainText('Only you can see it.');
  await bo.open(link);
  await expect(bo.page.getByRole('main').locator('.empty')).toBeVisible();
  await bo.offlineReady();
  await bo.setOffline(true);
  await bo.open('/piano');
  await bo.press('a/b?');
  await piano.perform('Play', quarters(60, 62, 64, 65));
  await expect(piano.result).toContainText('Cleared');
});

test('each version has its leaderboard, whose runs are raced as ghosts, until the operator steps in', async ({
  device,
  server,
}) => {
  const ada = await device({ user: 'ada' });
  await new Piano(ada).compose('walk', WALK);
  await ada.press('Share');
  await ada.press('Publish', ada.dialog);
  await ada.expectSync('synced');

  const bo = await device({ user: 'bo', prepare: ears });
  // A better run on the same notes, whose text must not become public with it.
  await new Piano(bo).compose('private', `${WALK}\n% a secret`);
  await new Piano(bo).perform('Play', quarters(60, 62, 64, 65));
  await bo.press('Replay');
  await bo.press('Share');
  await expect(bo.toast).toContainText('anyone could read that');
  await bo.visit('/piano/songs/ada/walk');
  await new Piano(bo).perform('Play', quarters(60, 62, 64));
  await expect(new Piano(bo).result).toContainText('Cleared');
  await bo.visit('/piano/scores/shared%2Fada%2Fwalk');
  await bo.page.getByRole('checkbox').check();
  await expect(bo.page.getByTestId('leaderboard-row')).toContainText('bo');
  expect(JSON.stringify(await server.call('GET', '/records?kind=piano'))).not.toContain('secret');

  const cy = await device({ path: '/piano/songs/ada/walk', prepare: ears });
  const [piano, leaders] = [new Piano(cy), cy.page.getByTestId('leaderboard-row')];
  await cy.press('Scores');
  await cy.page.evaluate(() => {
    const fill = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      if (text.endsWith('%')) document.body.dataset.ghost = text;
      fill.call(this, text, ...place);
    };
  });
  await cy.press('Race the ghost', leaders);
  await expect(cy.page.getByText('Right hand · Against bo')).toBeVisible();
  await piano.expectPhase('playing');
  await cy.page.keyboard.press('Escape');
  await piano.perform('Restart', quarters(60, 62, 64, 65));
  await expect(piano.result).toContainText(
    `You beat the ghost’s ${await cy.page.locator('body').getAttribute('data-ghost')}.`,
  );

  await ada.visit('/piano/editor/song%2Fwalk');
  await new Piano(ada).text.fill('title: A new walk\n1=C\n1 2 3 5');
  await ada.saveAs('walk', 'updated');
  await ada.expectSync('synced');
  await cy.open('/piano/scores/shared%2Fada%2Fwalk');
  await expect(cy.page.getByRole('heading', { level: 1 })).toHaveText('A new walk');
  await expect(cy.page.getByRole('main').locator('.empty')).toBeVisible();
  await expect(leaders).toHaveCount(0);

  expect(spawnSync(command('tessera'), ['unpublish', '--data', server.data, 'piano-song', 'ada', 'walk']).status).toBe(
    0,
  );
  await cy.open('/piano/gallery');
  await expect(cy.page.getByText('Nothing here yet')).toBeVisible();
  await ada.visit('/piano/play/song%2Fwalk');
  await ada.press('Share');
  await expect(ada.dialog).toContainText('Only you can see it.');
  // Bo's result contains the song as it was before the edit.
  expect((await server.call('GET', '/records?kind=piano')).json.records).toEqual([]);
});

test('a remix does not replace a copy that has taken its name meanwhile', async ({ device, server }) => {
  await (await server.account('ada')).add(['walk'], song(WALK));
  const bo = await device({ path: '/piano/songs/ada/walk' });
  await bo.press('Remix');
  await new Piano(bo).text.fill('1=C\n5 6');
  await bo.page.goBack();
  await bo.press('Keep a copy');
  await expect(bo.toast).toContainText('among your own');
  await bo.visit('/piano/editor');
  await bo.press('Save');
  await bo.press('Keep both');
  await bo.visit('/piano');
  await expect(bo.rows).toHaveCount(2);
});
