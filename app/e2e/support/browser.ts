import type { LaunchOptions } from '@playwright/test';

/** A name for this machine that a browser does not trust as it does localhost. */
export const INSECURE_HOST = 'insecure.test';

export const launchOptions: LaunchOptions = {
  executablePath: process.env.TESSERA_CHROMIUM,
  args: ['--disable-quic', `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`],
};
