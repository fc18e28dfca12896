// Two revisions under one zoom, with a slider between them.
import { ChevronsLeftRight, ImageOff, Scan, ZoomIn, ZoomOut } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { RevisionInfo } from '../../protocol/file-center';
import type { Point, Size } from '../../protocol/geometry';
import { pictureUrl } from '../api';
import { t } from '../i18n';
import { connection } from '../live';
import { Button, Icon, Notice } from '../parts';
import { nameOf } from './timeline';
import { confined, fitted, MOST_SCALE, scaled, type Zoom } from './zoom';

const STEP = 1.5;
const PAN = 60;
const CENTRE = { x: 0, y: 0 };

function Layer({ revision, zoom, stage }: { revision: RevisionInfo; zoom: Zoom; stage: Size }): VNode {
  const [isMissing, setMissing] = useState(false);
  if (isMissing) {
    const why = connection.value === 'offline' ? 'refusal_offline' : 'refusal_file_missing';
    return <Notice icon={ImageOff} title={nameOf(revision)} text={t(why)} />;
  }
  const [width, height] = [revision.width * zoom.scale, revision.height * zoom.scale];
  const [left, top] = [(stage.width - width) / 2 + zoom.x, (stage.height - height) / 2 + zoom.y];
  const box = {
    width: `${width}px`,
    height: `${height}px`,
    left: `${Math.round(left)}px`,
    top: `${Math.round(top)}px`,
  };
  return (
    <img
      src={pictureUrl(revision.fileKey)}
      alt={nameOf(revision)}
      draggable={false}
      style={{ ...box, imageRendering: zoom.scale >= 2 ? 'pixelated' : 'auto' }}
      onError={() => setMissing(true)}
    />
  );
}

interface Props {
  shown: RevisionInfo;
  other?: RevisionInfo;
  /** More tools. */
  children: ComponentChildren;
}

export function Compare({ shown, other, children }: Props): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [stage, setStage] = useState<Size>({ width: 0, height: 0 });
  const [split, setSplit] = useState(50);
  /** With none, the picture fits the stage, whatever size either takes. */
  const [chosen, setChosen] = useState<Zoom>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setStage(contentRect));
    observer.observe(element.current!);
    return () => observer.disconnect();
  }, []);

  const both = { width: Math.max(shown.width, other?.width ?? 0), height: Math.max(shown.height, other?.height ?? 0) };
  const fit = fitted(both, stage);
  const zoom = chosen && chosen.scale > fit.scale ? confined(chosen, both, stage) : fit;
  const fitAll = (): void => setChosen(undefined);
  const zoomTo = (scale: number, anchor = CENTRE): void => setChosen(scaled(zoom, Math.min(MOST_SCALE, scale), anchor));
  const pan = (x: number, y: number): void => setChosen({ ...zoom, x: zoom.x + x, y: zoom.y + y });
  const grip = useRef<Point | undefined>(undefined);

  function anchorOf({ clientX, clientY }: MouseEvent): Point {
    const { x, y, width, height } = element.current!.getBoundingClientRect();
    return { x: clientX - x - width / 2, y: clientY - y - height / 2 };
  }
  function onKeyDown(event: KeyboardEvent): void {
    const keys: Record<string, (() => void) | undefined> = {
      '+': () => zoomTo(zoom.scale * STEP),
      '=': () => zoomTo(zoom.scale * STEP),
      '-': () => zoomTo(zoom.scale / STEP),
      '0': fitAll,
      '1': () => zoomTo(1),
      ArrowLeft: () => pan(PAN, 0),
      ArrowRight: () => pan(-PAN, 0),
      ArrowUp: () => pan(0, PAN),
      ArrowDown: () => pan(0, -PAN),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key];
    if (action) event.preventDefault();
    action?.();
  }
  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with the Control key.
    zoomTo(zoom.scale * STEP ** (-event.deltaY / (event.ctrlKey ? 40 : 120)), anchorOf(event));
  }
  function onPointerDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    grip.current = { x: event.clientX - zoom.x, y: event.clientY - zoom.y };
    element.current!.setPointerCapture(event.pointerId);
  }
  function onPointerMove({ clientX, clientY }: PointerEvent): void {
    if (grip.current) setChosen({ ...zoom, x: clientX - grip.current.x, y: clientY - grip.current.y });
  }

  const [before, after] = other && other.revision! > shown.revision! ? [shown, other] : [other, shown];
  return (
    <section class="compare card" style={{ '--split': `${split}%` }}>
      <div class="frame">
        <div
          class="stage"
          ref={element}
          role="group"
          aria-label={t('stage')}
          tabIndex={0}
          data-zoomed={zoom !== fit}
          {...{ onKeyDown, onWheel, onPointerDown, onPointerMove }}
          onLostPointerCapture={() => (grip.current = undefined)}
          onDblClick={(event) => (zoom === fit ? zoomTo(Math.max(1, 2 * fit.scale), anchorOf(event)) : fitAll())}
        >
          {[after, before].map(
            (revision) =>
              revision && (
                <div key={revision.fileKey} class={revision === before ? 'layer before' : 'layer'}>
                  <Layer revision={revision} zoom={zoom} stage={stage} />
                  {before && (
                    <span class="caption">{t(revision === before ? 'before' : 'after', nameOf(revision))}</span>
                  )}
                </div>
              ),
          )}
        </div>
        {before && (
          <>
            <input
              type="range"
              aria-label={t('slider')}
              value={split}
              step={0.5}
              onInput={({ currentTarget }) => setSplit(currentTarget.valueAsNumber)}
            />
            <div class="divider">
              <Icon shape={ChevronsLeftRight} />
            </div>
          </>
        )}
      </div>
      <div class="tools row wrap">
        {children}
        <div class="row end">
          <Button label={t('zoomOut')} icon={ZoomOut} look="quiet square" onPress={() => zoomTo(zoom.scale / STEP)} />
          <span class="scale">{Math.round(zoom.scale * 100)}%</span>
          <Button label={t('zoomIn')} icon={ZoomIn} look="quiet square" onPress={() => zoomTo(zoom.scale * STEP)} />
          <Button label={t('actualSize')} look="quiet" onPress={() => zoomTo(1)} />
          <Button label={t('fit')} icon={Scan} look="quiet" onPress={fitAll} />
        </div>
      </div>
    </section>
  );
}
