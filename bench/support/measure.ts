import { setTimeout as sleep } from 'node:timers/promises';

export async function time(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median of what `measure` returns, after one run to warm up. */
export async function medianOf(runs: number, measure: (run: number) => Promise<number>): Promise<number> {
  const values: number[] = [];
  for (let run = 0; run <= runs; run++) values.push(await measure(run));
  return median(values.slice(1));
}

export function medianTime(runs: number, work: (run: number) => Promise<unknown>): Promise<number> {
  return medianOf(runs, (run) => time(() => work(run)));
}

/** As `medianTime`, with a pause before each run, as between an agent's turns. Chrome also drops a burst of downloads. */
export function restedTime(runs: number, work: (run: number) => Promise<unknown>): Promise<number> {
  return medianOf(runs, (run) => sleep(300).then(() => time(() => work(run))));
}

/** Collects figures in any order, and prints them as a Markdown table. */
export class Table {
  private readonly rows = new Map<string, Map<string, number | string>>();

  constructor(private readonly title: string) {}

  set(row: string, column: string, value: number | string): void {
    this.rows.set(row, (this.rows.get(row) ?? new Map()).set(column, value));
  }

  print(): void {
    const columns = [...new Set([...this.rows.values()].flatMap((cells) => [...cells.keys()]))];
    const show = (value: number | string = ''): string =>
      typeof value === 'string' ? value : value.toFixed(value < 100 && !Number.isInteger(value) ? 1 : 0);
    const body = [...this.rows].map(([row, cells]) => [row, ...columns.map((column) => show(cells.get(column)))]);
    const lines = [[this.title, ...columns], ['---', ...columns.map(() => '---:')], ...body];
    console.log(`\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
  }
}
