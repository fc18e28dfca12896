import type { Engine } from '../engine';

export function lamaEngine(home: string): Engine {
  return {
    name: 'lama',
    operations: ['remove'],
    uploads: false,
    bills: false,
    async prepare() {
      const [{ runModel }, { lamaPainter }, { removeWith }] = await Promise.all([
        import('../models/run-model'),
        import('./painter'),
        import('./run'),
      ]);
      const painter = lamaPainter((inputs, signal) => runModel(home, 'lama', inputs, signal));
      return (picture, mask, hooks) => removeWith(painter, picture, mask, hooks);
    },
  };
}
