import { runEdit, type Cost, type Patch } from '../../engines/pipeline';
import { planEdit } from '../../engines/plan';
import { ifPossible } from '../../projects/store';
import { failureOf } from '../../protocol/errors';
import { LIMITS } from '../../protocol/limits';
import type { Mask } from '../../protocol/mask';
import type { ToolArguments } from '../../protocol/tools';
import type { EditRun } from '../edits';
import { placePixels, type PixelEdit } from '../place-pixels';
import { boundsResult, fractionOf, type Call } from './call';

/** These hide whatever is visible. The others retouch the photograph beneath any text and shapes. */
const COVERING = new Set(['blur', 'pixelate', 'fill']);
const TAB_LOST = new Set(['disconnected', 'not_found']);
const SHOW_PROGRESS_MS = 300;

async function edit(call: Call, args: ToolArguments<'request_edit'>, { signal, onProgress }: EditRun): Promise<object> {
  const { hub, session, agent, editId } = call;
  const { target, ...options } = args;
  const plan = await planEdit(options, hub.home);
  const { operation, engine, uploads } = plan;
  const activity = { action: 'edit', operation, engine, uploads } as const;
  const redacted = { ...args, sessionId: undefined, prompt: options.prompt === undefined ? undefined : '[redacted]' };

  let shownAt = Date.now();
  function showProgress(progress: number): void {
    onProgress(progress);
    if (signal.aborted || Date.now() - shownAt < SHOW_PROGRESS_MS) return;
    shownAt = Date.now();
    session.show({ ...activity, state: 'running', progress });
  }

  const pixelEdit: PixelEdit = {
    begin: { editId, target: target ?? (COVERING.has(operation) ? 'all' : 'image') },
    record: { kind: 'edit', agent: agent.name, operation, engine, arguments: redacted },
    async compute({ picture, mask, projectId, keep }) {
      signal.throwIfAborted();
      const start = performance.now();
      // When only the tab was lost, a request that will be billed anyway runs to its end, and no other is sent.
      const work = new AbortController();
      const stop = (): void => work.abort(signal.reason);
      const onAbort = (): void => void ((plan.bills && TAB_LOST.has(failureOf(signal.reason).code)) || stop());
      signal.addEventListener('abort', onAbort);
      const costs: Cost[] = [];
      let result: [Patch[], Mask] | undefined;
      let succeeded = false;
      try {
        const patches = await runEdit(plan, picture, mask, {
          signal: work.signal,
          onProgress: showProgress,
          onCost(cost) {
            costs.push(cost);
            if (signal.aborted) stop();
          },
          onUnfinished: (...part) => (result = part),
        });
        [result, succeeded] = [[patches, mask], true];
        return patches;
      } finally {
        signal.removeEventListener('abort', onAbort);
        const usage = { editId, projectId, agent: agent.name, operation, engine, costs, succeeded };
        ifPossible(() => hub.store.ledger.add({ ...usage, milliseconds: performance.now() - start }));
        if (plan.bills && result) await keep(...result);
      }
    },
    reply: (space) => ({
      edited: true,
      engine,
      operation,
      ...boundsResult(space),
      above: space.above.slice(-LIMITS.objectsPerView).map((object) => {
        return { ...object, bounds: fractionOf(object.bounds, space.artboard) };
      }),
      ...(COVERING.has(operation) && {
        note: "Covered, not erased: the editor's document and earlier revisions keep the original. Only an export is flat.",
      }),
    }),
  };
  return session.showing(activity, () => placePixels(hub, session, pixelEdit, signal));
}

export function requestEdit(call: Call, args: ToolArguments<'request_edit'>): Promise<object> {
  call.hub.edits.start(call.session, call.editId, (run) => edit(call, args, run));
  return call.hub.edits.wait(call.editId, call);
}
