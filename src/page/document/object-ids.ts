import { isImage, sourceKey } from '../fabric/images';
import { labelOf, typeOf, withChildren } from '../fabric/objects';
import type { FabricObject } from '../fabric/types';

const contentOf = (object: FabricObject): string =>
  isImage(object) ? sourceKey(object._originalElement) : `${object.text ?? ''} ${Math.round(object.width)}`;
const placeOf = ({ left, top }: FabricObject): string => `${Math.round(left)} ${Math.round(top)}`;
const paintOf = ({ fill }: FabricObject): string => (typeof fill === 'string' ? fill : '');
const likeness = (object: FabricObject): string =>
  `${typeOf(object)} ${contentOf(object)} ${placeOf(object)} ${paintOf(object)}`;

/** What a reloaded object shares with the one it replaces, surest first. One step changes little about an object. */
const TRAITS: ((object: FabricObject) => string)[] = [
  (object) => (object.id === undefined ? '' : labelOf(object)),
  likeness,
  (object) => `${contentOf(object)} ${paintOf(object)}`,
  placeOf,
  contentOf,
];

/** Gives objects IDs that last when an editor's undo builds every object anew. It writes nothing on the objects. */
export class ObjectIds {
  private count = 0;
  private readonly ids = new WeakMap<FabricObject, string>();
  private live = new Map<string, FabricObject>();
  /** The IDs of objects that are gone, for when undo brings them back. */
  private readonly retired = new Map<string, string>();

  /** Brings the IDs up to date with these top-level objects. */
  sync(layers: FabricObject[]): this {
    const previous = this.live;
    this.live = new Map();
    let unnamed = withChildren(layers).filter((object) => !this.claim(object, this.ids.get(object)));
    const gone = (): [string, FabricObject][] => [...previous].filter(([id]) => !this.live.has(id));
    // Once every object is new, order and type are enough to tell the one that a step changed all over.
    for (const trait of this.live.size === 0 ? [...TRAITS, typeOf] : TRAITS) {
      if (unnamed.length === 0) break;
      const candidates = new Map<string, string[]>();
      for (const [id, object] of gone().reverse()) {
        if (!trait(object)) continue;
        const key = `${typeOf(object)} ${trait(object)}`;
        if (!candidates.get(key)?.push(id)) candidates.set(key, [id]);
      }
      unnamed = unnamed.filter(
        (object) => !this.claim(object, candidates.get(`${typeOf(object)} ${trait(object)}`)?.pop()),
      );
    }
    for (const object of unnamed) {
      if (!this.claim(object, this.retired.get(likeness(object)))) this.claim(object, `o${++this.count}`);
    }
    for (const [id, object] of gone()) this.retired.set(likeness(object), id);
    return this;
  }

  idOf(object: FabricObject): string {
    return this.ids.get(object) ?? '';
  }

  find(id: string): FabricObject | undefined {
    return this.live.get(id);
  }

  private claim(object: FabricObject, id: string | undefined): boolean {
    if (!id || this.live.has(id)) return false;
    this.ids.set(object, id);
    this.live.set(id, object);
    return true;
  }
}
