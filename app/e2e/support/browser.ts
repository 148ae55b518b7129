import type { LaunchOptions } from '@playwright/test';

/** A name for this machine that a browser does not trust as it does localhost. */
export const INSECURE_HOST = 'insecure.test';

/** The address bar's pop-ups and a spare process cost each new window about a second of processor time. */
const COSTLY = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'PreloadTopChromeWebUI', 'InitialWebUI', 'SpareRendererForSitePerProcess'];
/** Chromium heeds one list only, so this repeats what of Playwright's keeps it steady and off the network. */
const UNRULY = ['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'PaintHolding', 'HttpsUpgrades', 'HttpsFirstBalancedModeAutoEnable'];
const CHATTY = ['MediaRouter', 'OptimizationHints', 'NetworkTimeServiceQuerying', 'PreconnectToSearch', 'AimEnabled', 'LensOverlay'];

export const CLOSED_NETWORK = ['--disable-quic', `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`];

export const launchOptions: LaunchOptions = {
  executablePath: process.env.TESSERA_CHROMIUM,
  args: [...CLOSED_NETWORK, `--disable-features=${[...COSTLY, ...UNRULY, ...CHATTY].join(',')}`],
};
