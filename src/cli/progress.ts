export interface ProgressBar {
  show(fraction: number): void;
  end(): void;
}

const WIDTH = 30;

/** Progress on standard error, once work has taken a second: a bar on a terminal, a line now and then in a log. */
export function progressBar(label: string): ProgressBar {
  const { stderr } = process;
  let due = Date.now() + 1000;
  let drawn = false;
  return {
    show(fraction) {
      if (Date.now() < due) return;
      due = Date.now() + (stderr.isTTY ? 100 : 2000);
      const percent = `${Math.floor(fraction * 100)}%`;
      const bar = '#'.repeat(Math.round(Math.min(1, fraction) * WIDTH)).padEnd(WIDTH, '-');
      stderr.write(stderr.isTTY ? `\r${label} [${bar}] ${percent}` : `${label}: ${percent}\n`);
      drawn = stderr.isTTY;
    },
    end() {
      if (drawn) stderr.write('\r\x1b[K');
    },
  };
}
