import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { EngineRun } from '../protocol/file-center';
import { formatBytes, formatCosts, formatDate, formatDuration, formatNumber } from './format';
import { explain, operationName, t, type MessageName } from './i18n';
import { useLive } from './live';
import { Heading, More, PAGE_LENGTH, Tag } from './parts';
import { titleOf } from './projects/project-list';

const DISK_PARTS = ['pictures', 'thumbnails', 'index', 'models'] as const;
const NUMERIC = new Set<MessageName>(['runs', 'failures', 'duration', 'cost']);

function Table({ name, columns, rows }: { name: string; columns: MessageName[]; rows: ComponentChildren[][] }): VNode {
  const look = (index: number): string => (NUMERIC.has(columns[index]) ? 'number' : '');
  return (
    <div class="card table" role="region" aria-label={name} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <th class={look(index)}>{t(column)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell, index) => (
                <td class={`clip ${look(index)}`}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Disk(): VNode {
  const { value: disk, failure } = useLive('disk', {});
  return (
    <section class="stack">
      <h2>{t('disk')}</h2>
      {failure && <p class="error">{explain(failure)}</p>}
      {disk && (
        <div class="card stack disk">
          <div class="row wrap">
            <strong class="total">{formatBytes(DISK_PARTS.reduce((sum, part) => sum + disk[part], 0))}</strong>
            <span class="muted">{t('diskFree', formatBytes(disk.free))}</span>
            <code class="end clip">{disk.folder}</code>
          </div>
          <div class="meter">
            {DISK_PARTS.map((part) => disk[part] > 0 && <span data-part={part} style={{ flexGrow: disk[part] }} />)}
          </div>
          <dl class="facts">
            {[...DISK_PARTS, 'saved' as const].map((part) => (
              <div>
                <dt class="row">
                  {part !== 'saved' && <span class="dot" data-part={part} />}
                  {t(`disk_${part}`)}
                </dt>
                <dd>{formatBytes(disk[part])}</dd>
              </div>
            ))}
          </dl>
        </div>
      )}
    </section>
  );
}

function cellsOf({ title, projectId, ...run }: EngineRun): ComponentChildren[] {
  return [
    formatDate(run.createdAt),
    title === null ? (
      <span class="muted">{t('deletedProject')}</span>
    ) : (
      <a href={`#/projects/${projectId}`}>{titleOf({ title })}</a>
    ),
    run.agent,
    [operationName(run.operation), ' ', !run.succeeded && <Tag tone="warn">{t('failed')}</Tag>],
    run.engine,
    formatDuration(run.milliseconds),
    formatCosts(run.costs),
  ];
}

export function Usage(): VNode {
  const [limit, setLimit] = useState(PAGE_LENGTH);
  const { value: usage, failure } = useLive('usage', { limit });
  return (
    <main class="page narrow">
      <Heading>{t('usage')}</Heading>
      <Disk />
      <section class="stack">
        <h2>{t('ledger')}</h2>
        <p class="muted">{t(usage?.runs.total === 0 ? 'noRuns' : 'ledgerWhy')}</p>
        {failure && <p class="error">{explain(failure)}</p>}
        {usage && usage.runs.total > 0 && (
          <>
            <Table
              name={t('totals')}
              columns={['engine', 'runs', 'failures', 'duration', 'cost']}
              rows={usage.totals.map(({ engine, runs, failures, milliseconds, costs }) => {
                return [
                  engine,
                  formatNumber(runs),
                  formatNumber(failures),
                  formatDuration(milliseconds),
                  formatCosts(costs),
                ];
              })}
            />
            <Table
              name={t('runs')}
              columns={['date', 'project', 'agent', 'operation', 'engine', 'duration', 'cost']}
              rows={usage.runs.items.map(cellsOf)}
            />
            <More of={usage.runs} onMore={setLimit} />
          </>
        )}
      </section>
    </main>
  );
}
