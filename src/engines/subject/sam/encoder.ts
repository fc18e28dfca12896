// SAM 2.1's image encoder, Hiera-T (Ravi et al., 2024). Its makers publish weights but no ONNX graph.
import { Layers } from './layers';
import type { Value } from './onnx';

export const INPUT_SIDE = 1024;

const STAGES = [
  { blocks: 1, channels: 96, heads: 1, window: 8 },
  { blocks: 2, channels: 192, heads: 2, window: 4 },
  { blocks: 7, channels: 384, heads: 4, window: 14 },
  { blocks: 2, channels: 768, heads: 8, window: 7 },
];
/** These blocks attend over the whole picture. */
const GLOBAL_BLOCKS = [5, 7, 9];
const BACKBONE = 'vision_encoder.backbone';
const EPSILON = 1e-6;

interface Block {
  name: string;
  /** Of the square grid that comes in. */
  side: number;
  window: number;
  channels: number;
  heads: number;
  /** The first block of a stage halves the grid and doubles the channels. */
  halves: boolean;
}

/** From `pixels` (1 × side × side × RGB, 0..255) to the three feature maps that the decoder takes. */
export function buildEncoder(weights: Buffer): Uint8Array {
  const net = new Layers(weights);
  let x = embedPatches(net, net.input('pixels', [1, INPUT_SIDE, INPUT_SIDE, 3]));
  let [side, index] = [INPUT_SIDE / 4, 0];
  const maps = STAGES.map((stage, level) => {
    for (let i = 0; i < stage.blocks; i++, index++) {
      const halves = level > 0 && i === 0;
      const window = GLOBAL_BLOCKS.includes(index) ? side : STAGES[halves ? level - 1 : level].window;
      x = block(net, x, { ...stage, name: `${BACKBONE}.blocks.${index}`, side, window, halves });
      if (halves) side /= 2;
    }
    return net.conv(net.channelsFirst(x), `vision_encoder.neck.convs.${STAGES.length - 1 - level}`);
  });
  const nearest = { mode: 'nearest', coordinate_transformation_mode: 'asymmetric', nearest_mode: 'floor' };
  const coarse = net.add(maps[2], net.op('Resize', [maps[3], '', net.floats([1, 1, 2, 2])], nearest));
  net.output('fine', net.conv(maps[0], 'mask_decoder.conv_s0'));
  net.output('middle', net.conv(maps[1], 'mask_decoder.conv_s1'));
  net.output('coarse', net.add(net.reshape(net.channelsLast(coarse), 1, -1, 256), net.weight('no_memory_embedding')));
  return net.finish();
}

function embedPatches(net: Layers, pixels: Value): Value {
  const centred = net.op('Sub', [pixels, net.floats([123.675, 116.28, 103.53])]);
  const normal = net.channelsFirst(net.op('Div', [centred, net.floats([58.395, 57.12, 57.375])]));
  const patches = net.conv(normal, `${BACKBONE}.patch_embed.projection`, { strides: [4, 4], pads: [3, 3, 3, 3] });
  const [side, { channels, window }] = [INPUT_SIDE / 4, STAGES[0]];
  const size = net.ints(1, channels, side, side);
  const overall = net.op('Resize', [net.weight(`${BACKBONE}.pos_embed`), '', '', size], { mode: 'cubic' });
  const repeats = net.ints(1, 1, side / window, side / window);
  const inWindow = net.op('Tile', [net.weight(`${BACKBONE}.pos_embed_window`), repeats]);
  return net.channelsLast(net.add(patches, net.add(overall, inWindow)));
}

function block(net: Layers, x: Value, shape: Block): Value {
  const { name, halves } = shape;
  const normed = net.norm(x, `${name}.layer_norm1`, EPSILON);
  const skip = halves ? halve(net, net.linear(normed, `${name}.proj`)) : x;
  const mixed = net.add(skip, windowAttention(net, normed, shape));
  return net.add(mixed, net.perceptron(net.norm(mixed, `${name}.layer_norm2`, EPSILON), `${name}.mlp`, 'Gelu', 2));
}

function halve(net: Layers, x: Value): Value {
  return net.channelsLast(net.op('MaxPool', [net.channelsFirst(x)], { kernel_shape: [2, 2], strides: [2, 2] }));
}

function windowAttention(net: Layers, x: Value, { name, side, window, channels, heads, halves }: Block): Value {
  const across = Math.ceil(side / window);
  const [count, padding] = [across * across, across * window - side];
  /** Swaps between rows of pixels and rows of windows. */
  const regroup = (value: Value, ...shape: number[]): Value => net.transpose(net.reshape(value, ...shape), 0, 2, 1, 3);

  const padded = net.op('Pad', [x, net.ints(0, 0, 0, 0, 0, padding, padding, 0)]);
  const windows = net.reshape(regroup(padded, across, window, across, -1), count, window * window, -1);
  const all = net.linear(windows, `${name}.attn.qkv`);
  const [query, key, value] = [0, 1, 2].map((i) => net.slice(all, 2, i * channels, (i + 1) * channels));
  const asked = halves
    ? net.reshape(halve(net, net.reshape(query, count, window, window, -1)), count, -1, channels)
    : query;
  const attended = net.attend(asked, key, value, heads);

  const [newWindow, newSide] = halves ? [window / 2, side / 2] : [window, side];
  const grid = net.reshape(regroup(attended, across, across, newWindow, -1), 1, across * newWindow, -1, channels);
  return net.linear(net.slice(net.slice(grid, 1, 0, newSide), 2, 0, newSide), `${name}.attn.proj`);
}
