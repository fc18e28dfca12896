import type { Strip } from '../projects/png-strips';
import { isSameSize, type Size } from '../protocol/geometry';

/** Edits come in runs, and a photograph's strips are many megabytes. */
const KEPT_MS = 120_000;

interface Named extends Size {
  sourceName?: string;
}

/** The PNG that a session last gave an image as its source. */
export class LastSource {
  private kept?: Named & { strips: Strip[] };
  private timer?: NodeJS.Timeout;

  keep({ width, height, sourceName }: Named, strips: Strip[]): void {
    this.forget();
    this.kept = { width, height, sourceName, strips };
    this.timer = setTimeout(() => this.forget(), KEPT_MS).unref();
  }

  /** Its strips, if it is this source. */
  stripsOf(source: Named): Strip[] | undefined {
    const { kept } = this;
    return source.sourceName && kept?.sourceName === source.sourceName && isSameSize(kept, source)
      ? kept.strips
      : undefined;
  }

  forget(): void {
    clearTimeout(this.timer);
    this.kept = undefined;
  }
}
