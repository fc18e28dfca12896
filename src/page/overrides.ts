/** Changes to the page's own objects that are taken back exactly, so that the app never sees them. */
export class Overrides {
  private readonly saved: [target: object, key: string, was: PropertyDescriptor | undefined][] = [];

  /** Defines and never assigns, so that no setter or reactive watcher of the app runs. */
  define(target: object, key: string, descriptor: PropertyDescriptor): void {
    this.saved.push([target, key, Object.getOwnPropertyDescriptor(target, key)]);
    Object.defineProperty(target, key, { configurable: true, ...descriptor });
  }

  set(target: object, values: Record<string, unknown>): void {
    for (const key in values) this.define(target, key, { value: values[key], writable: true });
  }

  restore(): void {
    for (const [target, key, was] of this.saved.splice(0).reverse()) {
      if (was) Object.defineProperty(target, key, was);
      else Reflect.deleteProperty(target, key);
    }
  }
}

/** Runs synchronous work, and takes back the overrides that it made. */
export function withOverrides<T>(work: (overrides: Overrides) => T): T {
  const overrides = new Overrides();
  try {
    return work(overrides);
  } finally {
    overrides.restore();
  }
}
