/** Pixels or a file on their way. In Node they are always bytes. */
export type Binary = Blob | Uint8Array<ArrayBuffer>;

/** A Blob crosses processes by reference, but making one and reading it each take a call to the browser's process. */
const SMALLEST_BLOB = 2 ** 19;

/** Joins the parts, in the form that travels faster. Bytes are a copy of their own. */
export function binaryOf(parts: (Blob | ArrayBufferView<ArrayBuffer>)[]): Binary {
  const views = parts.filter((part) => ArrayBuffer.isView(part));
  const length = views.reduce((sum, { byteLength }) => sum + byteLength, 0);
  if (views.length < parts.length || length >= SMALLEST_BLOB) return new Blob(parts);
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const { buffer, byteOffset, byteLength } of views) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
  return bytes;
}

/** For what `binaryOf` made, whose bytes are all of their buffer. */
export async function bufferOf(binary: Binary): Promise<ArrayBuffer> {
  return binary instanceof Blob ? binary.arrayBuffer() : binary.buffer;
}
