import { createRequire } from 'node:module';
import type Sharp from 'sharp';

/** The CommonJS build, which loads in about half the time of the ES modules. */
export const sharp = createRequire(import.meta.url)('sharp') as typeof Sharp;
