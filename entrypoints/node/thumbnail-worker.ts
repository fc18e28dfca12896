import workerpool from 'workerpool';
import { sharp } from '../../src/engines/sharp';
import { LIMITS } from '../../src/protocol/limits';

/** Twice the width of a project's card. */
const SIDE = 480;

// The cache would hold deleted files open.
sharp.cache(false);

workerpool.worker({
  shrink: (path: string) =>
    sharp(path, { limitInputPixels: LIMITS.canvasPixels })
      .resize(SIDE, SIDE, { fit: 'inside', withoutEnlargement: true })
      .webp({ quality: 78, effort: 1 })
      .toBuffer(),
});
