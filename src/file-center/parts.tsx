// The small pieces that every view is made of.
import { ImageOff, type IconNode } from 'lucide';
import { h, type ComponentChildren, type VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Listing } from '../protocol/file-center';
import { thumbnailUrl } from './api';
import { t } from './i18n';

export const PAGE_LENGTH = 60;

interface Parent {
  children?: ComponentChildren;
}

export function Icon({ shape }: { shape: IconNode }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      {shape.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

interface ButtonProps {
  label: string;
  icon?: IconNode;
  /** `square` shows the icon alone. */
  look?: string;
  /** Why it cannot be pressed now. It stays in the tab order, so that the reason can be found. */
  blocked?: string | false;
  onPress(): unknown;
}

export function Button({ label, icon, look = '', blocked, onPress }: ButtonProps): VNode {
  const [busy, setBusy] = useState(false);
  const isSquare = look.includes('square');
  async function press(): Promise<void> {
    if (blocked || busy) return;
    const work = onPress();
    if (!(work instanceof Promise)) return;
    setBusy(true);
    await work.finally(() => setBusy(false));
  }
  return (
    <button
      type="button"
      class={look}
      aria-label={isSquare ? label : undefined}
      aria-disabled={Boolean(blocked) || busy}
      title={blocked || (isSquare ? label : undefined)}
      onClick={press}
    >
      {icon && <Icon shape={icon} />}
      {!isSquare && label}
    </button>
  );
}

export function Tag({ tone, icon, children }: Parent & { tone: 'accent' | 'good' | 'warn'; icon?: IconNode }): VNode {
  return (
    <span class="tag" data-tone={tone}>
      {icon && <Icon shape={icon} />}
      {children}
    </span>
  );
}

/** A view's title. It takes the focus, so that a keyboard and a screen reader start from the new view. */
export function Heading({ children }: Parent): VNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <h1 class="clip" tabIndex={-1} ref={heading}>
      {children}
    </h1>
  );
}

/** One of our own messages, with its `commands` set as code. */
export function Prose({ text }: { text: string }): VNode {
  return <p class="muted">{text.split('`').map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</p>;
}

export function Notice({
  icon,
  title,
  text,
  children,
}: Parent & { icon: IconNode; title: string; text: string }): VNode {
  return (
    <div class="notice">
      <Icon shape={icon} />
      <h2>{title}</h2>
      <Prose text={text} />
      {children}
    </div>
  );
}

export function Thumbnail({ fileKey }: { fileKey: string }): VNode {
  const [failedKey, setFailedKey] = useState('');
  return (
    <span class="thumbnail">
      {failedKey === fileKey ? (
        <Icon shape={ImageOff} />
      ) : (
        <img loading="lazy" alt="" src={thumbnailUrl(fileKey)} onError={() => setFailedKey(fileKey)} />
      )}
    </span>
  );
}

/** The end of a list that has more. It asks for them as it scrolls into view. */
export function More({ of, onMore }: { of: Listing<unknown>; onMore(length: number): void }): VNode | null {
  const end = useRef<HTMLDivElement>(null);
  const { length } = of.items;
  const hasMore = length < of.total;
  const askForMore = (): void => onMore(length + Math.max(PAGE_LENGTH, length >> 1));
  useEffect(() => {
    const observer = new IntersectionObserver((seen) => seen.at(-1)?.isIntersecting && askForMore());
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, [length, hasMore]);
  return hasMore ? (
    <div class="more" ref={end}>
      <Button label={t('showMore')} onPress={askForMore} />
    </div>
  ) : null;
}
