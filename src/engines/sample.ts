/** The value between a grid's cells, whose first centre is at 0.5, 0.5. Past the edges it stays as at them. */
export function sampleGrid(
  values: Float32Array,
  width: number,
  height: number,
  x: number,
  y: number,
  channels = 1,
  channel = 0,
): number {
  const column = Math.min(width - 1, Math.max(0, x - 0.5));
  const row = Math.min(height - 1, Math.max(0, y - 0.5));
  const right = column - (column | 0);
  const down = row - (row | 0);
  const at = ((row | 0) * width + (column | 0)) * channels + channel;
  const next = right > 0 ? channels : 0;
  const below = down > 0 ? at + width * channels : at;
  const upper = values[at] + (values[at + next] - values[at]) * right;
  const lower = values[below] + (values[below + next] - values[below]) * right;
  return upper + (lower - upper) * down;
}
