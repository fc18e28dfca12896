// SAM 2.1's prompt encoder and mask decoder.
import { Layers } from './layers';
import type { Value } from './onnx';

export const MASK_SIDE = 256;
/** One mask for a clear prompt, then three readings of an ambiguous one. */
export const MASKS = 4;

const GRID = 64;
const CHANNELS = 256;
const DECODER = 'mask_decoder';

/**
 * From the encoder's maps, `places` (x and y, 0..1) and their one-hot `kinds` (outside, inside, a box's first corner,
 * its second), to `masks` as logits and the `qualities` that the model expects of them.
 */
export function buildDecoder(weights: Buffer): Uint8Array {
  const net = new Layers(weights);
  const fine = net.input('fine', [1, 32, 4 * GRID, 4 * GRID]);
  const middle = net.input('middle', [1, 64, 2 * GRID, 2 * GRID]);
  const coarse = net.input('coarse', [1, GRID * GRID, CHANNELS]);
  const unmasked = net.add(coarse, net.weight('prompt_encoder.no_mask_embed.weight'));
  const { tokens, image } = exchange(net, promptTokens(net), unmasked);

  const double = (x: Value, name: string): Value =>
    net.conv(x, `${DECODER}.${name}`, { strides: [2, 2] }, 'ConvTranspose');
  const twice = net.add(double(net.channelsFirst(net.reshape(image, 1, GRID, GRID, -1)), 'upscale_conv1'), middle);
  const normed = net.op('Gelu', [net.norm(net.channelsLast(twice), `${DECODER}.upscale_layer_norm`, 1e-6)]);
  const features = net.op('Gelu', [net.add(double(net.channelsFirst(normed), 'upscale_conv2'), fine)]);

  const read = (token: number, name: string): Value =>
    net.perceptron(net.slice(tokens, 1, token, token + 1), `${DECODER}.${name}`, 'Relu', 3);
  const mixes = Array.from({ length: MASKS }, (_, i) => read(2 + i, `output_hypernetworks_mlps.${i}`));
  net.output('masks', net.op('MatMul', [net.op('Concat', mixes, { axis: 1 }), net.reshape(features, 1, 32, -1)]));
  net.output('qualities', net.op('Sigmoid', [read(1, 'iou_prediction_head')]));
  return net.finish();
}

function promptTokens(net: Layers): Value {
  const kinds = net.op('MatMul', [net.input('kinds', ['n', 4]), net.weight('prompt_encoder.point_embed.weight')]);
  const points = net.add(encodePlaces(net, net.input('places', ['n', 2])), kinds);
  const outputs = ['obj_score_token', 'iou_token', 'mask_tokens'].map((name) =>
    net.weight(`${DECODER}.${name}.weight`),
  );
  const end = net.weight('prompt_encoder.not_a_point_embed.weight');
  return net.reshape(net.op('Concat', [...outputs, points, end], { axis: 0 }), 1, -1, CHANNELS);
}

function encodePlaces(net: Layers, places: Value): Value {
  const turns = net.op('Mul', [net.op('Sub', [places, net.floats([0.5])]), net.floats([4 * Math.PI])]);
  const angles = net.op('MatMul', [turns, net.weight('prompt_encoder.shared_embedding.positional_embedding')]);
  return net.op('Concat', [net.op('Sin', [angles]), net.op('Cos', [angles])], { axis: 1 });
}

/** The two-way transformer, in which the tokens and the image take turns to read each other. */
function exchange(net: Layers, prompt: Value, embedding: Value): { tokens: Value; image: Value } {
  const centres = Array.from({ length: GRID * GRID }, (_, i) => [i % GRID, Math.floor(i / GRID)]).flat();
  const grid = encodePlaces(
    net,
    net.floats(
      centres.map((cell) => (cell + 0.5) / GRID),
      [GRID * GRID, 2],
    ),
  );
  const attend = (name: string, query: Value, key: Value, value: Value): Value => {
    const project = (x: Value, part: string): Value => net.linear(x, `${DECODER}.transformer.${name}.${part}_proj`);
    return project(net.attend(project(query, 'q'), project(key, 'k'), project(value, 'v'), 8), 'o');
  };
  const norm = (x: Value, name: string): Value => net.norm(x, `${DECODER}.transformer.${name}`, 1e-5);

  let [tokens, image] = [prompt, embedding];
  const placedTokens = (): Value => net.add(tokens, prompt);
  const readImage = (name: string): Value => net.add(tokens, attend(name, placedTokens(), net.add(image, grid), image));
  for (const layer of ['layers.0', 'layers.1']) {
    const mixed =
      layer === 'layers.0'
        ? attend(`${layer}.self_attn`, tokens, tokens, tokens)
        : net.add(tokens, attend(`${layer}.self_attn`, placedTokens(), placedTokens(), tokens));
    tokens = norm(mixed, `${layer}.layer_norm1`);
    tokens = norm(readImage(`${layer}.cross_attn_token_to_image`), `${layer}.layer_norm2`);
    const thought = net.perceptron(tokens, `${DECODER}.transformer.${layer}.mlp`, 'Relu', 2);
    tokens = norm(net.add(tokens, thought), `${layer}.layer_norm3`);
    const told = attend(`${layer}.cross_attn_image_to_token`, net.add(image, grid), placedTokens(), tokens);
    image = norm(net.add(image, told), `${layer}.layer_norm4`);
  }
  return { tokens: norm(readImage('final_attn_token_to_image'), 'layer_norm_final_attn'), image };
}
