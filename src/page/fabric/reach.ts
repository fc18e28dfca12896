// Apps keep their canvas in a closure, and its element does not point back to it. But its event handlers run with the
// canvas as `this`, which shows for the length of one synchronous call.
import { withOverrides, type Overrides } from '../overrides';
import type { FabricCanvas } from './types';

/** Shows `swallow` the receiver of every `call` or `apply`, and drops the calls for which it returns true. */
export function interceptCalls(
  overrides: Overrides,
  method: 'call' | 'apply',
  swallow: (receiver: unknown, argument: unknown) => boolean,
): void {
  const original = Function.prototype[method];
  overrides.set(Function.prototype, {
    [method](this: () => unknown, ...args: unknown[]): unknown {
      return swallow(args[0], args[1]) ? undefined : Reflect.apply(original, this, args);
    },
  });
}

/** The Fabric canvas that owns this upper canvas. The app's own Fabric listeners see nothing. */
export function reachCanvas(upper: HTMLCanvasElement): FabricCanvas | undefined {
  let found: FabricCanvas | undefined;
  const event = new WheelEvent('wheel');
  const notice = (receiver: unknown): void => {
    if ((receiver as FabricCanvas | undefined)?.upperCanvasEl === upper) found = receiver as FabricCanvas;
  };
  withOverrides((overrides) => {
    // These two lead a canvas with no wheel listener of its own to a `call` all the same.
    overrides.define(Object.prototype, '__eventListeners', {
      get(this: unknown): void {
        notice(this);
      },
    });
    overrides.define(Object.prototype, 'mouse:wheel', { get: () => [(): void => {}], set: () => {} });
    interceptCalls(overrides, 'call', (receiver, argument) => {
      if ((argument as { e?: unknown } | undefined)?.e !== event) return false;
      notice(receiver);
      return true;
    });
    upper.dispatchEvent(event);
  });
  return found;
}
