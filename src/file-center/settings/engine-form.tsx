import { legacyHookDecode as decodeText } from '@exodus/bytes/encoding-lite.js';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { attempt } from '../../protocol/errors';
import type { FileCenterArguments, FileCenterResult } from '../../protocol/file-center';
import { call } from '../api';
import { announce, ask } from '../feedback';
import { explain, t } from '../i18n';
import { Button } from '../parts';

/** These choose their model themselves. */
const WITHOUT_MODEL = new Set(['comfyui', 'iopaint']);

async function enteredIn(form: HTMLFormElement): Promise<FileCenterArguments<'addEngine'>> {
  const { workflow, ...texts } = Object.fromEntries(new FormData(form));
  const text = workflow instanceof File ? decodeText(new Uint8Array(await workflow.arrayBuffer())) : undefined;
  return { ...(texts as { kind: string }), workflow: text };
}

export function EngineForm({ kinds, engines, onClose }: FileCenterResult<'engines'> & { onClose(): void }): VNode {
  const [service, setService] = useState(kinds[0]);
  const [isTesting, setTesting] = useState(false);
  const [problem, setProblem] = useState('');
  const form = useRef<HTMLFormElement>(null);
  const [closed] = useState(() => new AbortController());
  useEffect(() => {
    form.current!.querySelector('select')!.focus();
    return () => closed.abort();
  }, []);

  async function submit(event: Event): Promise<void> {
    event.preventDefault();
    if (isTesting) return;
    const entered = await enteredIn(form.current!);
    const name = entered.name?.trim() || entered.kind;
    const replacing = { title: t('replaceAsk'), body: <p>{t('replaceWhy', name)}</p>, confirm: t('replace') };
    if (engines.some((engine) => engine.url && engine.name === name) && !(await ask(replacing))) return;
    setProblem('');
    setTesting(true);
    const outcome = await attempt(() => call('addEngine', entered, closed.signal));
    setTesting(false);
    if ('failure' in outcome) return setProblem(t('notAdded', explain(outcome.failure)));
    announce(t('engineAdded'));
    onClose();
  }

  return (
    <form class="card stack" aria-label={t('addEngine')} autocomplete="off" ref={form} onSubmit={submit}>
      <div class="fields">
        <label class="field">
          {t('service')}
          <select name="kind" onChange={({ currentTarget }) => setService(kinds[currentTarget.selectedIndex])}>
            {kinds.map(({ kind, title }) => (
              <option value={kind}>{title}</option>
            ))}
          </select>
        </label>
        {/* The key resets each field, so that one service's key is never sent to another. */}
        <div key={service.kind}>
          <label class="field">
            {t('name')}
            <input name="name" placeholder={service.kind} spellcheck={false} />
          </label>
          <label class="field">
            {t('address')}
            <input name="url" type="url" placeholder={service.defaultUrl} />
          </label>
          <label class="field">
            {t(service.needsKey ? 'apiKey' : 'optionalKey')}
            <input name="key" type="password" autocomplete="off" required={service.needsKey} />
          </label>
          {!WITHOUT_MODEL.has(service.kind) && (
            <label class="field">
              {t('model')}
              <input name="model" placeholder={service.defaultModel} spellcheck={false} />
            </label>
          )}
          {service.needsWorkflow && (
            <label class="field">
              {t('workflow')}
              <input name="workflow" type="file" accept=".json" required />
            </label>
          )}
        </div>
      </div>
      {service.bills && <p class="muted">{t('billsWhy')}</p>}
      <p class="error" role="alert">
        {problem}
      </p>
      <div class="row end">
        <Button label={t('cancel')} onPress={onClose} />
        <button class="primary" aria-disabled={isTesting}>
          {t(isTesting ? 'testing' : 'testAndAdd')}
        </button>
      </div>
    </form>
  );
}
