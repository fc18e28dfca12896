import type { FabricCanvas, Listener } from './types';

const ours = new WeakSet<Listener>();

/** Whether the app itself listens for any of these events. */
export function appListens(canvas: FabricCanvas, names: string[]): boolean {
  return names.some((name) => canvas.__eventListeners?.[name]?.some((listener) => listener && !ours.has(listener)));
}

/** TabBrush's listeners on one canvas, until the signal aborts. */
export class CanvasEvents {
  private readonly listeners: [name: string, listener: Listener][] = [];

  constructor(
    private readonly canvas: FabricCanvas,
    signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => {
      for (const [name, listener] of this.listeners.splice(0)) if (this.has(name, listener)) canvas.off(name, listener);
    });
  }

  on(names: string[], listener: Listener): void {
    ours.add(listener);
    for (const name of names) this.listeners.push([name, listener]);
    this.renew();
  }

  /** Apps call `off(name)` to drop their own listeners, which drops everyone's. */
  renew(): void {
    for (const [name, listener] of this.listeners) if (!this.has(name, listener)) this.canvas.on(name, listener);
  }

  private has(name: string, listener: Listener): boolean {
    return !!this.canvas.__eventListeners?.[name]?.includes(listener);
  }
}
