import { Check, Hand, Laptop, MousePointerClick } from 'lucide';
import { hubView } from '../popup/hub-status';
import { watchState } from '../popup/worker-link';
import { h, icon, prose, setText } from '../ui/dom';
import { t } from '../ui/i18n';

const PROMISES = [
  ['consent', MousePointerClick],
  ['control', Hand],
  ['local', Laptop],
] as const;

interface Step {
  element: HTMLElement;
  /** Shows what was achieved, or with nothing, what to do. */
  show(outcome: string | false): void;
}

function step(number: number, title: string, how: HTMLElement): Step {
  const digit = h('span', { 'aria-hidden': 'true' }, String(number));
  const tick = h('span', { role: 'img', 'aria-label': t('stepDone'), hidden: '' }, icon(Check));
  const result = h('p', { role: 'status' });
  const body = h('div', { class: 'stack' }, h('h2', {}, title), how, result);
  const element = h('li', { class: 'card' }, h('span', { class: 'mark' }, digit, tick), body);
  return {
    element,
    show(outcome) {
      const isDone = outcome !== false;
      element.classList.toggle('done', isDone);
      digit.hidden = how.hidden = isDone;
      tick.hidden = !isDone;
      setText(result, outcome || '');
    },
  };
}

export async function showWelcome(): Promise<void> {
  const hub = hubView();
  const pair = step(1, t('step_pair'), hub.help);
  const [agent, share, ask] = (['agent', 'share', 'ask'] as const).map((name, index) =>
    step(index + 2, t(`step_${name}`), h('p', { class: 'muted' }, ...prose(t(`step_${name}_how`)))),
  );
  const steps = [pair, agent, share, ask].map(({ element }) => element);
  const promises = PROMISES.map(([name, shape]) =>
    h(
      'li',
      {},
      icon(shape),
      h('strong', {}, t(`promise_${name}`)),
      h('p', { class: 'muted' }, t(`promise_${name}_how`)),
    ),
  );

  document.title = t('welcomeTitle');
  document.documentElement.lang = t('language');
  document.body.append(
    h(
      'main',
      { class: 'stack' },
      h('header', { class: 'row' }, h('img', { src: '/icon.svg', alt: '' }), h('h1', {}, t('welcomeTitle')), hub.pill),
      h('p', { class: 'lead muted' }, t('welcomeLead')),
      h('ol', { class: 'stack' }, ...steps),
      h('ul', { class: 'promises' }, ...promises),
    ),
  );

  const list = new Intl.ListFormat(t('language'));
  let hasEdited = false;
  await watchState(({ hub: status, agents, shared }) => {
    hasEdited ||= shared.some(({ recent }) =>
      recent.some(({ action, state }) => action === 'edit' && state === 'done'),
    );
    hub.show(status);
    pair.show(status === 'connected' && t('step_pair_done'));
    agent.show(agents.length > 0 && t('step_agent_done', list.format(agents.map(({ name }) => name))));
    share.show(shared.length > 0 && t('step_share_done', list.format(shared.map((tab) => tab.title || tab.origin))));
    ask.show(hasEdited && t('step_ask_done'));
    const next = steps.find((element) => !element.classList.contains('done'));
    for (const element of steps) element.ariaCurrent = element === next ? 'step' : null;
  });
}
