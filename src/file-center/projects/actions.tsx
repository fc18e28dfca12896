// What the buttons of a project do, with the questions that come first.
import type { ProjectDetail, RevisionInfo } from '../../protocol/file-center';
import { LIMITS } from '../../protocol/limits';
import { call } from '../api';
import { act, ask } from '../feedback';
import { formatDate, formatSite, formatSize, joined } from '../format';
import { counted, explain, t } from '../i18n';
import { titleOf } from './project-list';
import { nameOf } from './timeline';

export async function rename({ projectId, title }: ProjectDetail): Promise<void> {
  const body = (
    <label class="field">
      {t('title')}
      <input
        name="title"
        defaultValue={title}
        required
        pattern=".*\S.*"
        maxLength={LIMITS.labelLength}
        autocomplete="off"
      />
    </label>
  );
  const fields = await ask({ title: t('renameProject'), body, confirm: t('save') });
  if (fields) await act(() => call('rename', { projectId, title: String(fields.get('title')) }), t('renamed'));
}

export function toggleLock({ projectId, locked }: ProjectDetail): Promise<boolean> {
  return act(() => call('lock', { projectId, locked: !locked }), t(locked ? 'nowUnlocked' : 'nowLocked'));
}

export async function deleteProject(project: ProjectDetail): Promise<void> {
  const body = [
    <p>{t('deleteProjectWhy', titleOf(project), counted(project.revisions, 'revision'))}</p>,
    project.sharedIn.length > 0 && <p>{t('deleteSharedWhy')}</p>,
  ];
  if (!(await ask({ title: t('deleteProjectAsk'), body, confirm: t('delete'), destroys: true }))) return;
  const { projectId } = project;
  if (await act(() => call('deleteProject', { projectId }), t('projectDeleted'))) location.replace('#/projects');
}

export async function deleteRevision(project: ProjectDetail, { fileKey, ...revision }: RevisionInfo): Promise<void> {
  const body = [
    <p>{t('deleteRevisionWhy', nameOf(revision))}</p>,
    revision.kind === 'original' && <p>{t('deleteOriginalWhy')}</p>,
    fileKey === project.fileKey && <p>{t('deleteCurrentWhy')}</p>,
  ];
  if (!(await ask({ title: t('deleteRevisionAsk'), body, confirm: t('delete'), destroys: true }))) return;
  await act(() => call('deleteRevision', { fileKey }), t('revisionDeleted'));
}

export function makeCurrent({ fileKey }: RevisionInfo): Promise<boolean> {
  return act(() => call('makeCurrent', { fileKey }), t('nowCurrent'));
}

export async function putBack({ sharedIn }: ProjectDetail, revision: RevisionInfo): Promise<void> {
  let sessionId: string | undefined;
  if (sharedIn.length > 1) {
    const body = sharedIn.map((tab, index) => (
      <label class="row">
        <input type="radio" name="sessionId" value={tab.sessionId} defaultChecked={index === sharedIn.length - 1} />
        <div class="clip">
          <p class="clip">{titleOf(tab)}</p>
          <p class="muted clip">{joined(tab.agent, formatDate(tab.since), formatSite(tab.origin))}</p>
        </div>
      </label>
    ));
    const fields = await ask({ title: t('whichTab'), body, confirm: t('putBackHere') });
    if (!fields) return;
    sessionId = String(fields.get('sessionId'));
  }
  await act(
    () => call('putBack', { fileKey: revision.fileKey, sessionId }),
    t('nowPutBack'),
    (failure) => {
      if (failure.applied) return t('putBackUnsure');
      return failure.reason === 'size_differs' ? t('sizeDiffers', formatSize(revision)) : explain(failure);
    },
  );
}
