import { Graph, type Value } from './onnx';

/** The layers that SAM is made of. A `name` is that of the layer's weights in the published file. */
export class Layers extends Graph {
  add(a: Value, b: Value): Value {
    return this.op('Add', [a, b]);
  }

  reshape(x: Value, ...shape: number[]): Value {
    return this.op('Reshape', [x, this.ints(...shape)]);
  }

  transpose(x: Value, ...perm: number[]): Value {
    return this.op('Transpose', [x], { perm });
  }

  slice(x: Value, axis: number, start: number, end: number): Value {
    return this.op('Slice', [x, this.ints(start), this.ints(end), this.ints(axis)]);
  }

  channelsFirst(x: Value): Value {
    return this.transpose(x, 0, 3, 1, 2);
  }

  channelsLast(x: Value): Value {
    return this.transpose(x, 0, 2, 3, 1);
  }

  linear(x: Value, name: string): Value {
    const [weight, bias] = this.parameters(name);
    return this.add(this.op('MatMul', [x, this.transpose(weight, 1, 0)]), bias);
  }

  norm(x: Value, name: string, epsilon: number): Value {
    return this.op('LayerNormalization', [x, ...this.parameters(name)], { epsilon: { float: epsilon } });
  }

  conv(x: Value, name: string, attributes: Record<string, number[]> = {}, type = 'Conv'): Value {
    return this.op(type, [x, ...this.parameters(name)], attributes);
  }

  /** Linear layers with an activation between them. */
  perceptron(x: Value, name: string, activation: 'Gelu' | 'Relu', depth: 2 | 3): Value {
    const hidden = depth === 3 ? ['proj_in', 'layers.0'] : ['proj_in'];
    const last = hidden.reduce((value, layer) => this.op(activation, [this.linear(value, `${name}.${layer}`)]), x);
    return this.linear(last, `${name}.proj_out`);
  }

  /** Each input is batch × tokens × channels. */
  attend(query: Value, key: Value, value: Value, heads: number): Value {
    return this.op('MultiHeadAttention', [query, key, value], { num_heads: heads });
  }

  private parameters(name: string): [Value, Value] {
    return [this.weight(`${name}.weight`), this.weight(`${name}.bias`)];
  }
}
