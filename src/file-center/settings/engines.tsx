import { Cloud, CloudUpload, Cpu, KeyRound, Plus } from 'lucide';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { EngineEntry } from '../../protocol/file-center';
import { call } from '../api';
import { act, ask } from '../feedback';
import { joined } from '../format';
import { explain, language, operationName, t } from '../i18n';
import { useLive } from '../live';
import { Button, Icon, Prose, Tag } from '../parts';
import { EngineForm } from './engine-form';

const lists = new Intl.ListFormat(language, { style: 'narrow' });

async function remove({ name, kind }: EngineEntry): Promise<void> {
  const body = <p>{t(kind === 'model' ? 'removeModelWhy' : 'removeServiceWhy', name)}</p>;
  if (!(await ask({ title: t('removeEngineAsk'), body, confirm: t('remove'), destroys: true }))) return;
  await act(() => call('removeEngine', { name }), t('engineRemoved'));
}

function Engine({ engine }: { engine: EngineEntry }): VNode {
  return (
    <li>
      <Icon shape={engine.uploads ? Cloud : Cpu} />
      <div>
        <div class="row wrap">
          <strong>{engine.name}</strong>
          {engine.uploads ? (
            <Tag tone="warn" icon={CloudUpload}>
              {t(engine.bills ? 'uploadsAndBills' : 'uploads')}
            </Tag>
          ) : (
            <Tag tone="good">{t('staysHere')}</Tag>
          )}
          {engine.hasKey && (
            <Tag tone="accent" icon={KeyRound}>
              {t('keyStored')}
            </Tag>
          )}
        </div>
        <p class="muted">{joined(lists.format(engine.operations.map(operationName)), engine.model, engine.url)}</p>
      </div>
      {engine.kind !== 'builtin' && <Button label={t('remove')} onPress={() => remove(engine)} />}
    </li>
  );
}

export function Engines(): VNode {
  const { value, failure } = useLive('engines', {});
  const [isAdding, setAdding] = useState(false);
  const head = useRef<HTMLDivElement>(null);
  function closeForm(): void {
    setAdding(false);
    head.current!.querySelector('button')!.focus();
  }
  return (
    <section class="stack">
      <div class="row" ref={head}>
        <h2>{t('engines')}</h2>
        <Button label={t('addEngine')} icon={Plus} look="end" onPress={() => setAdding(true)} />
      </div>
      <Prose text={t('enginesWhy')} />
      <p class="error">{failure ? explain(failure) : value?.problem}</p>
      {isAdding && value && <EngineForm {...value} onClose={closeForm} />}
      <ul class="card entries">
        {value?.engines.map((engine) => (
          <Engine key={engine.name} engine={engine} />
        ))}
      </ul>
    </section>
  );
}
