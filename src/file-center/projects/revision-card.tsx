import { Download, ImageUp, Star, Trash2 } from 'lucide';
import type { VNode } from 'preact';
import type { ProjectDetail, RevisionInfo } from '../../protocol/file-center';
import { pictureUrl } from '../api';
import { formatBytes, formatDate, formatSize, joined } from '../format';
import { t, translated } from '../i18n';
import { Button, Icon } from '../parts';
import { deleteRevision, makeCurrent, putBack } from './actions';
import { titleOf } from './project-list';
import { nameOf, RevisionTag } from './timeline';

/** File systems take names of 255 bytes. */
const NAME_CHARACTERS = 60;

function factsOf(revision: RevisionInfo): [string, string | null][] {
  const options = Object.entries(revision.arguments).filter(([name]) => name !== 'operation' && name !== 'engine');
  return [
    [t('agent'), revision.agent],
    [t('engine'), revision.engine],
    ...options.map(([name, value]): [string, string] => [translated(`option_${name}`) ?? name, String(value)]),
    [t('size'), joined(formatSize(revision), formatBytes(revision.bytes))],
    [t('date'), formatDate(revision.createdAt)],
  ];
}

export function RevisionCard({ project, revision }: { project: ProjectDetail; revision: RevisionInfo }): VNode {
  const isResult = revision.kind === 'result';
  const locked = project.locked && t('refusal_locked');
  const fileName = `${[...titleOf(project)].slice(0, NAME_CHARACTERS).join('')}-${revision.revision ?? 'result'}.png`;
  return (
    <section class="revision-card card stack" aria-labelledby="revision">
      <div class="row wrap">
        <h2 id="revision">{nameOf(revision)}</h2>
        <RevisionTag project={project} revision={revision} />
        <div class="row end wrap">
          <a class="button" href={pictureUrl(revision.fileKey)} download={fileName}>
            <Icon shape={Download} />
            {t('download')}
          </a>
          {!isResult && (
            <>
              <Button
                label={t('makeCurrent')}
                icon={Star}
                blocked={locked || (revision.fileKey === project.fileKey && t('alreadyCurrent'))}
                onPress={() => makeCurrent(revision)}
              />
              <Button
                label={t('putBack')}
                icon={ImageUp}
                look={project.sharedIn.length > 0 ? 'primary' : ''}
                blocked={locked}
                onPress={() => putBack(project, revision)}
              />
            </>
          )}
          <Button
            label={t('deleteRevision')}
            icon={Trash2}
            look="square"
            blocked={locked || (!isResult && project.revisions === 1 && t('refusal_last_revision'))}
            onPress={() => deleteRevision(project, revision)}
          />
        </div>
      </div>
      {isResult && <p class="muted">{t('notAppliedWhy')}</p>}
      <dl class="facts">
        {factsOf(revision).map(
          ([name, value]) =>
            value && (
              <div>
                <dt>{name}</dt>
                <dd class="clip" title={value}>
                  {value}
                </dd>
              </div>
            ),
        )}
      </dl>
    </section>
  );
}
