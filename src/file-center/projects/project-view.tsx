import { ArrowLeft, ImageOff, Lock, LockOpen, Pencil, Trash2 } from 'lucide';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ProjectDetail, RevisionInfo } from '../../protocol/file-center';
import { formatSite } from '../format';
import { explain, t } from '../i18n';
import { useLive } from '../live';
import { Button, Heading, Icon, Notice, PAGE_LENGTH } from '../parts';
import { deleteProject, rename, toggleLock } from './actions';
import { Compare } from './compare';
import { ProjectTags, titleOf } from './project-list';
import { RevisionCard } from './revision-card';
import { nameOf, Timeline } from './timeline';

function Bar({ project }: { project: ProjectDetail }): VNode {
  const { locked } = project;
  const blocked = locked && t('refusal_locked');
  return (
    <div class="project-bar row wrap">
      <a class="button quiet square" href="#/projects" aria-label={t('allProjects')} title={t('allProjects')}>
        <Icon shape={ArrowLeft} />
      </a>
      <Heading>{titleOf(project)}</Heading>
      <span class="muted clip">{formatSite(project.origin)}</span>
      <ProjectTags project={project} />
      <div class="row end wrap">
        <Button label={t('rename')} icon={Pencil} blocked={blocked} onPress={() => rename(project)} />
        <Button
          label={t(locked ? 'unlock' : 'lock')}
          icon={locked ? LockOpen : Lock}
          onPress={() => toggleLock(project)}
        />
        <Button label={t('deleteProject')} icon={Trash2} blocked={blocked} onPress={() => deleteProject(project)} />
      </div>
    </div>
  );
}

/** Newest first. A result is only a part of the picture, so it is compared with nothing. */
function comparable(known: RevisionInfo[], shown: RevisionInfo): RevisionInfo[] {
  return shown.kind === 'result'
    ? []
    : known.filter(({ kind, fileKey }) => kind !== 'result' && fileKey !== shown.fileKey);
}

export function ProjectView({ projectId }: { projectId: string }): VNode {
  const [limit, setLimit] = useState(PAGE_LENGTH);
  /** Until the user picks a revision, the view follows the current one. */
  const [shownKey, setShownKey] = useState('');
  const [otherKey, setOtherKey] = useState('');
  const { value: project, failure } = useLive('project', { projectId, limit });
  if (!project) {
    return (
      <main class="page">
        {failure && (
          <Notice icon={ImageOff} title={t('noSuchProject')} text={explain(failure)}>
            <a href="#/projects">{t('allProjects')}</a>
          </Notice>
        )}
      </main>
    );
  }

  const { timeline, current, first } = project;
  const known = [...new Map([...timeline.items, current, first].map((one) => [one.fileKey, one])).values()];
  const shown = known.find(({ fileKey }) => fileKey === shownKey) ?? current;
  const others = comparable(known, shown);
  // An export often equals the edit before it, and comparing those two would show nothing.
  const lastDifferent = others.find(({ revision, hash }) => revision! < shown.revision! && hash !== shown.hash);
  const other = others.find(({ fileKey }) => fileKey === otherKey) ?? lastDifferent;
  return (
    <main class="project-view">
      <Bar project={project} />
      <Timeline project={project} shown={shown} onShow={setShownKey} onMore={setLimit} />
      <div class="workbench">
        <Compare shown={shown} other={other}>
          {others.length > 0 && (
            <label class="row muted">
              {t('compareWith')}
              <select
                value={other?.fileKey === otherKey ? otherKey : ''}
                onChange={({ currentTarget }) => setOtherKey(currentTarget.value)}
              >
                <option value="">{t('previousChange')}</option>
                {others.map((one) => (
                  <option key={one.fileKey} value={one.fileKey}>
                    {nameOf(one)}
                  </option>
                ))}
              </select>
            </label>
          )}
        </Compare>
        <RevisionCard project={project} revision={shown} />
      </div>
    </main>
  );
}
