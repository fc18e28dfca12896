import { signal } from '@preact/signals';
import { ChartColumn, Images, KeyRound, Settings } from 'lucide';
import type { VNode } from 'preact';
import { Feedback } from './feedback';
import { t } from './i18n';
import { connection } from './live';
import { Heading, Icon, Notice, Prose } from './parts';
import { ProjectList } from './projects/project-list';
import { ProjectView } from './projects/project-view';
import { Browsers } from './settings/browsers';
import { Engines } from './settings/engines';
import { Usage } from './usage';

/** The parts of the address after `#/`. */
export const route = signal<string[]>([]);

const SECTIONS = [
  ['projects', Images],
  ['usage', ChartColumn],
  ['settings', Settings],
] as const;

function View({ section, projectId }: { section: string; projectId?: string }): VNode {
  if (section === 'usage') return <Usage />;
  if (section === 'projects')
    return projectId ? <ProjectView key={projectId} projectId={projectId} /> : <ProjectList />;
  return (
    <main class="page narrow">
      <Heading>{t('settings')}</Heading>
      <Engines />
      <Browsers />
    </main>
  );
}

export function App(): VNode {
  const [section] = SECTIONS.find(([name]) => name === route.value[0]) ?? SECTIONS[0];
  const state = connection.value;
  const isIn = state === 'live' || state === 'offline';
  return (
    <>
      <header class="top row">
        <img src="/icon.svg" alt="" width="26" height="26" />
        <span class="brand">
          <strong>TabBrush</strong> {t('fileCenter')}
        </span>
        <nav class="row" hidden={!isIn}>
          {SECTIONS.map(([name, icon]) => (
            <a class="row" href={`#/${name}`} aria-current={name === section ? 'page' : undefined}>
              <Icon shape={icon} />
              {t(name)}
            </a>
          ))}
        </nav>
      </header>
      <div class="banner" role="alert">
        {state === 'offline' && <Prose text={t('offline')} />}
      </div>
      {isIn && <View section={section} projectId={route.value[1]} />}
      {state === 'signed_out' && (
        <main class="page">
          <Notice icon={KeyRound} title={t('signedOut')} text={t('signedOutWhy')} />
        </main>
      )}
      <Feedback />
    </>
  );
}
