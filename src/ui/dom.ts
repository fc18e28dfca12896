// Builds elements without parsing markup, so that text stays text and Trusted Types have nothing to object to.
import { createElement, type IconNode } from 'lucide';

export type Child = Node | string | false | undefined;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Leaves equal text alone, so that a screen reader does not announce it again. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function icon(shape: IconNode): SVGElement {
  return createElement(shape, { class: 'icon', 'aria-hidden': 'true' });
}

/** Listens to the user alone: events that a script made are ignored. */
export function onUser<Type extends keyof HTMLElementEventMap>(
  target: EventTarget,
  type: Type,
  listener: (event: HTMLElementEventMap[Type]) => void,
  options?: AddEventListenerOptions,
): void {
  target.addEventListener(type, (event) => event.isTrusted && listener(event as HTMLElementEventMap[Type]), options);
}

export function button(attributes: Record<string, string>, press: () => void, ...children: Child[]): HTMLButtonElement {
  const element = h('button', { type: 'button', ...attributes }, ...children);
  onUser(element, 'click', () => element.ariaDisabled !== 'true' && press());
  return element;
}

export function iconButton(label: string, shape: IconNode, press: () => void): HTMLButtonElement {
  return button({ class: 'quiet square', 'aria-label': label, title: label }, press, icon(shape));
}

/** One of our own messages, with its `commands` set as code. */
export function prose(message: string): Child[] {
  return message.split('`').map((part, index) => (index % 2 === 1 ? h('code', {}, part) : part));
}
