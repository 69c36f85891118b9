import { ToolwrightError } from '../core/errors.js';

function isOwnOrigin({ headers, url }: Request): boolean {
  // A browser works this out from the address that it used, so no proxy can make it wrong.
  const site = headers.get('sec-fetch-site');
  if (site !== null) return site === 'same-origin' || site === 'none';
  const origin = headers.get('origin');
  if (origin === null) return true;
  if (!URL.canParse(origin)) return false;
  const { host, protocol } = new URL(origin);
  const forwarded =
    headers.get('x-forwarded-host')?.split(',')[0]?.trim() ??
    /\bhost="?([^";,]+)/i.exec(headers.get('forwarded') ?? '')?.[1];
  return [forwarded, headers.get('host') ?? new URL(url).host].some(
    (own) => own && URL.canParse(`${protocol}//${own}`) && new URL(`${protocol}//${own}`).host === host,
  );
}

/** Another site's page can make a browser post with the user's cookies. */
export function checkSameSite(request: Request, origins: readonly string[]): void {
  if (isOwnOrigin(request) || origins.includes(request.headers.get('origin') ?? '')) return;
  throw new ToolwrightError('cross_site', "A post from another site is refused. Add the page's origin to origins.");
}
