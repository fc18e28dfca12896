// Writes ONNX graphs. The numbers of the fields are those of onnx.proto.
import protobuf from 'protobufjs/minimal.js';

/** The name of a tensor in a graph. */
export type Value = string;
type Attributes = Record<string, number | number[] | string | { float: number }>;

const [FLOAT, INT64] = [1, 7];
const MICROSOFT = 'com.microsoft';
const MICROSOFT_OPERATORS = ['MultiHeadAttention'];

type Field = [id: number, value: number | string | Uint8Array];

function message(...fields: Field[]): Uint8Array {
  const writer = protobuf.Writer.create();
  for (const [id, value] of fields) {
    if (typeof value === 'number') writer.uint32(id << 3).int64(value);
    else writer.uint32((id << 3) | 2).bytes(typeof value === 'string' ? Buffer.from(value) : value);
  }
  return writer.finish();
}

const each = (id: number, values: Field[1][]): Field[] => values.map((value) => [id, value]);
const bytesOf = (values: Float32Array | BigInt64Array): Uint8Array => new Uint8Array(values.buffer);

function attribute([name, value]: [string, Attributes[string]]): Uint8Array {
  if (typeof value === 'number') return message([1, name], [20, 2], [3, value]);
  if (typeof value === 'string') return message([1, name], [20, 3], [4, value]);
  if (Array.isArray(value)) return message([1, name], [20, 7], ...each(8, value));
  const float = protobuf.Writer.create()
    .uint32((2 << 3) | 5)
    .float(value.float)
    .finish();
  return Buffer.concat([message([1, name], [20, 1]), float]);
}

/** A graph under construction, whose weights come from the bytes of a safetensors file. */
export class Graph {
  private readonly fields: Field[] = [];
  private readonly stored: Record<string, { shape: number[]; data_offsets: [number, number] }>;
  private readonly payload: Buffer;
  private readonly used = new Set<string>();

  constructor(safetensors: Buffer) {
    const end = 8 + Number(safetensors.readBigUInt64LE());
    this.stored = JSON.parse(safetensors.toString('utf8', 8, end));
    this.payload = safetensors.subarray(end);
  }

  /** A side given as a name may differ from run to run. */
  input(name: string, shape: (number | string)[]): Value {
    const sides = shape.map((side) => message([typeof side === 'number' ? 1 : 2, side]));
    this.declare(11, name, [2, message(...each(1, sides))]);
    return name;
  }

  output(name: string, value: Value): void {
    this.fields.push([1, message([1, value], [2, name], [4, 'Identity'])]);
    this.declare(12, name);
  }

  weight(name: string): Value {
    const { shape, data_offsets } = this.stored[name];
    return this.used.has(name) ? name : this.constant(shape, FLOAT, this.payload.subarray(...data_offsets), name);
  }

  floats(values: number[], shape = [values.length]): Value {
    return this.constant(shape, FLOAT, bytesOf(Float32Array.from(values)));
  }

  ints(...values: number[]): Value {
    return this.constant([values.length], INT64, bytesOf(BigInt64Array.from(values, BigInt)));
  }

  op(type: string, inputs: Value[], attributes: Attributes = {}): Value {
    const name = `${type}${this.fields.length}`;
    const domain = MICROSOFT_OPERATORS.includes(type) ? MICROSOFT : '';
    const node = [...each(1, inputs), ...each(5, Object.entries(attributes).map(attribute))];
    this.fields.push([1, message(...node, [2, name], [4, type], [7, domain])]);
    return name;
  }

  finish(): Uint8Array {
    const versions = [message([1, ''], [2, 20]), message([1, MICROSOFT], [2, 1])];
    return message([1, 9], ...each(8, versions), [7, message([2, 'graph'], ...this.fields)]);
  }

  private declare(id: number, name: string, ...shape: Field[]): void {
    this.fields.push([id, message([1, name], [2, message([1, message([1, FLOAT], ...shape)])])]);
  }

  private constant(shape: number[], type: number, bytes: Uint8Array, name = `constant${this.fields.length}`): Value {
    this.used.add(name);
    this.fields.push([5, message(...each(1, shape), [2, type], [8, name], [9, bytes])]);
    return name;
  }
}
