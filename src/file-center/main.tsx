import { render } from 'preact';
import { enter } from './api';
import { App, route } from './app';
import { language, t } from './i18n';
import { watchHub } from './live';
import './main.css';

async function followAddress(): Promise<void> {
  const ticket = new URLSearchParams(location.hash.slice(1)).get('ticket');
  if (ticket) {
    history.replaceState(null, '', '#/');
    await enter(ticket);
  }
  route.value = location.hash.split('/').slice(1);
}

document.documentElement.lang = language;
// A project's title stays out of the tab's, and so out of the browser's history.
document.title = `${t('fileCenter')} · TabBrush`;
addEventListener('hashchange', () => void followAddress());
await followAddress();
render(<App />, document.body);
void watchHub();
