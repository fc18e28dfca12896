import type { VNode } from 'preact';
import type { ProjectDetail, RevisionInfo } from '../../protocol/file-center';
import { formatDate, formatSize, joined } from '../format';
import { operationName, t } from '../i18n';
import { More, Tag, Thumbnail } from '../parts';

/** Such as "#3 Edit · blur". */
export function nameOf({ revision, kind, operation }: Omit<RevisionInfo, 'fileKey'>): string {
  const what = joined(t(`kind_${kind}`), operation && operationName(operation));
  return revision === null ? what : `#${revision} ${what}`;
}

export function RevisionTag({ project, revision }: { project: ProjectDetail; revision: RevisionInfo }): VNode | null {
  if (revision.kind === 'result') return <Tag tone="warn">{t('notApplied')}</Tag>;
  return revision.fileKey === project.fileKey ? <Tag tone="accent">{t('current')}</Tag> : null;
}

interface Props {
  project: ProjectDetail;
  shown: RevisionInfo;
  onShow(fileKey: string): void;
  onMore(limit: number): void;
}

/** Radio buttons, so that the arrow keys step through it and Tab steps past it. */
export function Timeline({ project, shown, onShow, onMore }: Props): VNode {
  return (
    <aside class="timeline">
      <h2 id="timeline">{t('timeline')}</h2>
      <div role="radiogroup" aria-labelledby="timeline">
        {project.timeline.items.map((revision) => (
          <label class="revision" key={revision.fileKey}>
            <input
              type="radio"
              name="revision"
              checked={revision.fileKey === shown.fileKey}
              onChange={() => onShow(revision.fileKey)}
            />
            <Thumbnail fileKey={revision.fileKey} />
            <span class="row">
              <strong class="clip">{nameOf(revision)}</strong>
              <RevisionTag project={project} revision={revision} />
            </span>
            <span class="muted clip">{joined(revision.agent, revision.engine) || formatSize(revision)}</span>
            <span class="muted clip">{formatDate(revision.createdAt)}</span>
          </label>
        ))}
      </div>
      <More of={project.timeline} onMore={onMore} />
    </aside>
  );
}
