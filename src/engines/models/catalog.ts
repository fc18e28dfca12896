import type { Operation } from '../../protocol/edit';

export interface Model {
  title: string;
  purpose: string;
  operations: Operation[];
  /** On huggingface.co. */
  repository: string;
  revision: string;
  licence: string;
  file: string;
  bytes: number;
  sha256: string;
}

export type ModelName = 'lama' | 'sam';

export const MODELS: Record<ModelName, Model> = {
  lama: {
    title: 'LaMa',
    purpose: 'removes large things better',
    operations: ['remove'],
    repository: 'opencv/inpainting_lama',
    revision: 'main',
    licence: 'Apache-2.0',
    file: 'inpainting_lama_2025jan.onnx',
    bytes: 92_591_623,
    sha256: '7df918ac3921d3daf0aae1d219776cf0dc4e4935f035af81841b40adcf74fdf2',
  },
  sam: {
    title: 'Segment Anything 2.1 (tiny)',
    purpose: 'selects a subject from a point or a box',
    operations: [],
    repository: 'facebook/sam2.1-hiera-tiny',
    revision: 'de431c4043854a71d8101e17995dfe596bf101a5',
    licence: 'Apache-2.0',
    file: 'model.safetensors',
    bytes: 155_908_064,
    sha256: '48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7',
  },
};

/** The last release with binaries for Intel Macs. */
export const RUNTIME = { package: 'onnxruntime-node', version: '1.23.2', licence: 'MIT' };

export function isModelName(name: string): name is ModelName {
  return Object.hasOwn(MODELS, name);
}
