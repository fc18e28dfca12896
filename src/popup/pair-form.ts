import type { PairResult } from '../protocol/popup';
import { fill, h, prose } from '../ui/dom';
import { t } from '../ui/i18n';
import { askWorker } from './worker-link';

function explain(result: PairResult): string {
  if (result === 'paired') return '';
  return t(result === 'hub_outdated' || result === 'extension_outdated' ? `why_${result}` : `pair_${result}`);
}

export function pairForm(): HTMLFormElement {
  const code = h('input', {
    id: 'code',
    type: 'text',
    autocomplete: 'off',
    spellcheck: 'false',
    'aria-describedby': 'code-problem',
  });
  const submit = h('button', { class: 'primary' }, t('pair'));
  const problem = h('p', { id: 'code-problem', class: 'error', role: 'alert' });
  const label = h('label', { for: 'code' }, t('pairingCode'));
  const form = h('form', { class: 'pair' }, label, h('div', { class: 'row' }, code, submit), problem);

  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    // A code works once, so a second press would report a failure after the success.
    if (submit.ariaDisabled === 'true') return;
    submit.ariaDisabled = 'true';
    fill(problem);
    const message = await askWorker((api) => api.pair(code.value.trim())).then(explain, (error) => error.message);
    submit.ariaDisabled = null;
    code.ariaInvalid = String(message !== '');
    if (!message) return form.reset();
    fill(problem, ...prose(message));
    code.focus();
    code.select();
  });
  return form;
}
