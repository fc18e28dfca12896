import Bowser from 'bowser';
import { AppWindow } from 'lucide';
import type { VNode } from 'preact';
import type { PairedBrowser } from '../../protocol/file-center';
import { call } from '../api';
import { act, ask } from '../feedback';
import { formatDate, joined } from '../format';
import { explain, t } from '../i18n';
import { useLive } from '../live';
import { Button, Icon, Prose, Tag } from '../parts';

function nameOf({ userAgent }: PairedBrowser): string {
  const known = userAgent ? Bowser.parse(userAgent) : undefined;
  return joined(known?.browser.name, known?.os.name) || t('unknownBrowser');
}

async function unpair(browser: PairedBrowser): Promise<void> {
  const body = [<p>{t('unpairWhy', nameOf(browser))}</p>, browser.isOpener && <p>{t('unpairOpenerWhy')}</p>];
  if (!(await ask({ title: t('unpairAsk'), body, confirm: t('unpair'), destroys: true }))) return;
  await act(() => call('unpair', { browserId: browser.browserId }), t('unpaired'));
}

export function Browsers(): VNode {
  const { value: browsers = [], failure } = useLive('browsers', {});
  return (
    <section class="stack">
      <h2>{t('browsers')}</h2>
      <Prose text={t('browsersWhy')} />
      {failure && <p class="error">{explain(failure)}</p>}
      <ul class="card entries">
        {browsers.map((browser) => (
          <li key={browser.browserId}>
            <Icon shape={AppWindow} />
            <div>
              <div class="row wrap">
                <strong>{nameOf(browser)}</strong>
                {browser.isOpener && <Tag tone="accent">{t('thisBrowser')}</Tag>}
                {browser.connected && <Tag tone="good">{t('connected')}</Tag>}
              </div>
              <p class="muted">{t('pairedAt', formatDate(browser.pairedAt))}</p>
            </div>
            <Button label={t('unpair')} onPress={() => unpair(browser)} />
          </li>
        ))}
      </ul>
    </section>
  );
}
