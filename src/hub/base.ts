import type { Pictures, StoredPicture } from '../projects/pictures';
import { inflateStrip, stripRects, type Strip } from '../projects/png-strips';
import type { Rect } from '../protocol/geometry';

/** No more than this is inflated ahead of need. */
const MOST_PREPARED_PIXELS = 2 ** 24;

/** The last frame that a session stored, whose strips the next can reuse. Its bytes are held only during a capture. */
export class Base {
  private reading?: Promise<Strip[]>;
  private readonly inflated = new Map<number, Promise<Buffer>>();

  constructor(
    private readonly pictures: Pictures,
    readonly frameId: string,
    readonly picture: StoredPicture,
  ) {}

  strips(): Promise<Strip[]> {
    return (this.reading ??= this.pictures.readStrips(this.picture));
  }

  /** A strip's inflated rows, for the caller to write on. */
  takeRows(index: number): Promise<Buffer> {
    const rows = this.inflated.get(index) ?? this.inflate(index);
    this.inflated.delete(index);
    return rows;
  }

  /** Starts on the strips that a change in `area` will need, while the page is still making it. */
  prepare(area: Rect): void {
    if (area.height * this.picture.width > MOST_PREPARED_PIXELS || !this.pictures.isIntact(this.picture)) return;
    stripRects(this.picture).forEach(({ y, height }, index) => {
      if (y + height <= area.y || y >= area.y + area.height) return;
      const rows = this.inflate(index);
      // It may never be asked for.
      rows.catch(() => undefined);
      this.inflated.set(index, rows);
    });
  }

  release(): void {
    this.reading = undefined;
    this.inflated.clear();
  }

  private async inflate(index: number): Promise<Buffer> {
    return inflateStrip((await this.strips())[index], stripRects(this.picture)[index]);
  }
}
