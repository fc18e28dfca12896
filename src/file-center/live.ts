// Keeps what the page shows in step with the hub.
import { signal } from '@preact/signals';
import { useEffect, useRef, useState } from 'preact/hooks';
import { attempt, type Failure } from '../protocol/errors';
import type { FileCenterArguments, FileCenterMethod, FileCenterResult } from '../protocol/file-center';
import { call } from './api';

const RETRY_MS = 1500;
/** Often enough that the hub does not stop as unused. */
const HIDDEN_MS = 60_000;

export const connection = signal<'starting' | 'live' | 'offline' | 'signed_out'>('starting');
const version = signal(0);

export function reload(): void {
  version.value++;
}

/** Aborts when the tab is hidden or shown. */
function visibilityChange(): AbortSignal {
  const changed = new AbortController();
  document.addEventListener('visibilitychange', () => changed.abort(), { once: true });
  return changed.signal;
}

function pause(ms: number, early: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => (AbortSignal.any([early, AbortSignal.timeout(ms)]).onabort = resolve));
}

/** A hidden tab holds no request open, since a browser gives all tabs of one site only six connections. */
export async function watchHub(): Promise<never> {
  for (let seen: string | undefined, turned = visibilityChange(); ;) {
    if (turned.aborted) turned = visibilityChange();
    const waits = connection.value === 'live' && !document.hidden;
    const answer = await attempt(() => call('nextChange', { seen: waits ? seen : undefined }, turned));
    if (turned.aborted) continue;
    if ('value' in answer) {
      if (answer.value.stamp !== seen) reload();
      [seen, connection.value] = [answer.value.stamp, 'live'];
    } else {
      [seen, connection.value] = [undefined, answer.failure.reason === 'signed_out' ? 'signed_out' : 'offline'];
    }
    if (document.hidden || !seen) await pause(document.hidden ? HIDDEN_MS : RETRY_MS, turned);
  }
}

/** The method's answer, asked for again after each change. The last answer stays until the next one comes. */
export function useLive<M extends FileCenterMethod>(
  method: M,
  args: FileCenterArguments<M>,
): { value?: FileCenterResult<M>; failure?: Failure } {
  const [answer, setAnswer] = useState({});
  const order = useRef({ asked: 0, shown: 0 }).current;
  useEffect(() => {
    const turn = ++order.asked;
    void attempt(() => call(method, args)).then((outcome) => {
      if (turn < order.shown || ('failure' in outcome && outcome.failure.reason === 'offline')) return;
      order.shown = turn;
      setAnswer(outcome);
    });
  }, [method, JSON.stringify(args), version.value]);
  return answer;
}
