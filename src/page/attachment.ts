import { fail } from '../protocol/errors';
import { compose, invert, scaling } from '../protocol/geometry';
import type { PageState } from '../protocol/page';
import { Activity, ancestorsOf } from './activity';
import { ArtboardFinder } from './document/artboard';
import { ObjectIds } from './document/object-ids';
import { Picture } from './document/picture';
import { readDocument, type Scene } from './document/scene';
import { recognizeEditor } from './editors';
import type { Editor } from './editors/editor';
import { clientRectOf, upperCanvases } from './fabric/find';
import { reachCanvas } from './fabric/reach';
import type { FabricCanvas } from './fabric/types';
import { History } from './history/history';
import { until } from './wait';

/** How long an app may take between disposing of its canvas and making it again. */
const REMAKE_MS = 2000;

/** All that lasts only as long as one Fabric canvas. */
interface Binding {
  canvas: FabricCanvas;
  editor: Editor;
  activity: Activity;
  upper?: HTMLCanvasElement;
  /** Where the canvas was, and which others the page had. Those were never shared. */
  ancestors: Node[];
  others: Set<HTMLCanvasElement>;
  end: AbortController;
}

/** The shared canvas, followed when the app makes it again. */
export class Attachment {
  readonly ids = new ObjectIds();
  readonly picture = new Picture();
  history: History;
  private readonly finder = new ArtboardFinder();
  private binding: Binding;
  private last?: PageState;
  private reported?: string;
  private wakers: (() => void)[] = [];
  private isClosed = false;

  constructor(canvas: FabricCanvas) {
    this.binding = this.bind(canvas);
    this.history = this.startHistory();
  }

  get activity(): Activity {
    return this.binding.activity;
  }

  private get isAlive(): boolean {
    const { canvas, upper } = this.binding;
    return !canvas.disposed && !!upper?.isConnected;
  }

  scene(): Scene {
    return readDocument(this.binding.canvas, this.binding.editor, this.finder);
  }

  /** Makes sure that there is a canvas to work on. */
  async follow(): Promise<void> {
    if (this.isClosed || !(await until(() => this.isAlive || this.bindSuccessor(), REMAKE_MS, 50))) {
      throw fail('not_found', 'This session is not open: the page no longer has the canvas that was shared.');
    }
    this.activity.renew();
  }

  state(): PageState {
    // Half-way through a load, the document says nothing true about the picture.
    if (this.last && (this.activity.isLoading || this.history.isWorking)) return this.last;
    let scene = this.scene();
    if (this.picture.update(scene)) {
      this.finder.forgetPicture();
      scene = this.scene();
      this.history.restart();
    }
    this.picture.updateGeometry(scene);
    const { canvas, artboard } = scene;
    const toArtboard = compose(
      artboard.fromScene,
      invert(canvas.viewportTransform),
      scaling(canvas.width, canvas.height),
    );
    return (this.last = {
      pictureId: this.picture.pictureId,
      geometryId: this.picture.geometryId,
      width: artboard.width,
      height: artboard.height,
      ...this.history.state,
      clientRect: clientRectOf(canvas.lowerCanvasEl),
      toArtboard,
    });
  }

  async nextState(): Promise<PageState> {
    for (;;) {
      await this.follow();
      const state = this.state();
      const text = JSON.stringify(state);
      if (text !== this.reported) {
        this.reported = text;
        return state;
      }
      await new Promise<void>((resolve) => this.wakers.push(resolve));
    }
  }

  /** Has `nextState` look again. */
  readonly stir = (): void => {
    for (const wake of this.wakers.splice(0)) wake();
  };

  close(): void {
    this.isClosed = true;
    this.binding.end.abort();
    this.stir();
  }

  private bind(canvas: FabricCanvas): Binding {
    const end = new AbortController();
    const editor = recognizeEditor(canvas);
    const onPause = (): void => {
      if (!this.isAlive || end.signal.aborted) return;
      this.state();
      this.history.checkpoint();
      this.stir();
    };
    return {
      canvas,
      editor,
      activity: new Activity(canvas, editor, { onStir: this.stir, onPause }, end.signal),
      upper: canvas.upperCanvasEl,
      ancestors: ancestorsOf(canvas.lowerCanvasEl),
      others: new Set(upperCanvases()),
      end,
    };
  }

  private startHistory(): History {
    const { canvas, editor, activity } = this.binding;
    const { ids, picture } = this;
    return new History({
      canvas,
      editor,
      ids,
      picture,
      scene: () => this.scene(),
      whenLoaded: () => activity.whenLoaded(),
    });
  }

  /** Takes the new canvas that stands where the old one stood, when there is just one. */
  private bindSuccessor(): boolean {
    const { ancestors, others, end } = this.binding;
    const home = ancestors.find((node) => node.isConnected);
    const fresh = upperCanvases().filter(
      (upper) => !others.has(upper) && ancestorsOf(upper).some((node) => node === home),
    );
    const canvas = fresh.length === 1 && !this.isClosed ? reachCanvas(fresh[0]) : undefined;
    if (!canvas) return false;
    end.abort();
    this.binding = this.bind(canvas);
    this.history = this.startHistory();
    this.activity.expectLoad();
    return true;
  }
}
