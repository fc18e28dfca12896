import { failureOf } from '../protocol/errors';
import { CHAIN_CHECKS, hubFinding, LOCAL_CHECKS, type Finding } from './doctor-checks';

const MARKS = { ok: 'ok  ', todo: 'todo', broken: 'FAIL' };

function report(link: string, { state, found, cure }: Finding): void {
  console.log(`${MARKS[state]}  ${link.padEnd(12)} ${found}`);
  if (cure) console.log(`${' '.repeat(19)}→ ${cure}`);
  if (state === 'broken') process.exitCode = 1;
}

/** Checks each link from the program to a shared tab. A step that is still to do is no failure. */
export async function doctor(): Promise<void> {
  for (const { link, check, cure } of LOCAL_CHECKS) {
    const failed = (error: unknown): Finding => ({ state: 'broken', found: failureOf(error).message, cure });
    report(link, await check().catch(failed));
  }
  const { finding, hub } = await hubFinding();
  report('Hub', finding);
  if (hub) for (const { link, check } of CHAIN_CHECKS) report(link, check(hub));
}
