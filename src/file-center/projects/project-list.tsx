import { signal } from '@preact/signals';
import { Images, Lock, Radio, Search, SearchX } from 'lucide';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Listing, ProjectInfo } from '../../protocol/file-center';
import { LIMITS } from '../../protocol/limits';
import { formatDate, formatSite, joined } from '../format';
import { counted, explain, t } from '../i18n';
import { useLive } from '../live';
import { Heading, Icon, More, Notice, PAGE_LENGTH, Tag, Thumbnail } from '../parts';

/** These outlive the view, so that coming back from a project finds the list as it was left. */
const query = signal({ search: '', limit: PAGE_LENGTH });
let scrolled = 0;

export const titleOf = ({ title }: { title: string }): string => title.trim() || t('untitled');

export function ProjectTags({ project }: { project: ProjectInfo }): VNode {
  return (
    <span class="tags row">
      {project.sharedIn.length > 0 && (
        <Tag tone="good" icon={Radio}>
          {t('shared')}
        </Tag>
      )}
      {project.locked && (
        <Tag tone="warn" icon={Lock}>
          {t('locked')}
        </Tag>
      )}
    </span>
  );
}

function Card({ project }: { project: ProjectInfo }): VNode {
  return (
    <a class="project" href={`#/projects/${project.projectId}`}>
      <Thumbnail fileKey={project.fileKey} />
      <strong class="clip">{titleOf(project)}</strong>
      <span class="muted clip">{formatDate(project.updatedAt)}</span>
      <span class="muted clip">{joined(counted(project.revisions, 'revision'), formatSite(project.origin))}</span>
      <ProjectTags project={project} />
    </a>
  );
}

function Found({ found }: { found: Listing<ProjectInfo> }): VNode {
  if (found.total === 0) {
    return query.value.search.trim() ? (
      <Notice icon={SearchX} title={t('nothingFound')} text={t('nothingFoundWhy')} />
    ) : (
      <Notice icon={Images} title={t('noProjects')} text={t('noProjectsWhy')} />
    );
  }
  return (
    <>
      <ul class="projects">
        {found.items.map((project) => (
          <li key={project.projectId}>
            <Card project={project} />
          </li>
        ))}
      </ul>
      <More of={found} onMore={(limit) => (query.value = { ...query.value, limit })} />
    </>
  );
}

export function ProjectList(): VNode {
  const { value: found, failure } = useLive('projects', query.value);
  const page = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (found) page.current!.scrollTop = scrolled;
  }, [Boolean(found)]);
  return (
    <main class="page" ref={page} onScroll={({ currentTarget }) => (scrolled = currentTarget.scrollTop)}>
      <div class="row wrap">
        <Heading>{t('projects')}</Heading>
        <span class="muted" role="status">
          {found && counted(found.total, 'project')}
        </span>
        <label class="search row">
          <Icon shape={Search} />
          <input
            type="search"
            aria-label={t('search')}
            placeholder={t('searchHint')}
            maxLength={LIMITS.labelLength}
            value={query.value.search}
            onInput={({ currentTarget }) => (query.value = { search: currentTarget.value, limit: PAGE_LENGTH })}
          />
        </label>
      </div>
      {failure && <p class="error">{explain(failure)}</p>}
      {found && <Found found={found} />}
    </main>
  );
}
