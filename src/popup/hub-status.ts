import type { HubStatus } from '../protocol/popup';
import { fill, h, prose, setText } from '../ui/dom';
import { t } from '../ui/i18n';
import { pairForm } from './pair-form';

export interface HubView {
  /** The status in a word. */
  pill: HTMLElement;
  /** Why the hub is not connected, and the way to pair. It is hidden while all is well. */
  help: HTMLElement;
  show(hub: HubStatus): void;
}

export function needsPairing(hub: HubStatus): boolean {
  return hub === 'unpaired' || hub === 'refused';
}

/** Built once and then changed in place, so that a half-typed code survives a change of status. */
export function hubView(): HubView {
  const [dot, word] = [h('span', { class: 'dot' }), h('span')];
  const why = h('p', { class: 'muted' });
  const summary = h('summary', {}, t('pairAgain'));
  const pairing = h('details', {}, summary, pairForm());
  const help = h('div', { class: 'stack', hidden: '' }, why, pairing);
  let shown: HubStatus | undefined;

  function show(hub: HubStatus): void {
    if (hub === shown) return;
    shown = hub;
    dot.dataset.tone = hub === 'connected' ? 'good' : hub === 'unpaired' || hub === 'connecting' ? '' : 'warn';
    setText(word, t(`hub_${hub}`));
    help.hidden = hub === 'connected';
    if (hub !== 'connected') fill(why, ...prose(t(`why_${hub}`)));
    summary.hidden = needsPairing(hub);
    if (needsPairing(hub) || hub === 'connected') pairing.open = needsPairing(hub);
  }

  return { pill: h('span', { class: 'pill', role: 'status' }, dot, word), help, show };
}
