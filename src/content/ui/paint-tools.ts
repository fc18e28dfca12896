import { Brush, Eraser, Lasso, SquareDashed, WandSparkles } from 'lucide';
import { button, h, iconButton, onUser, setText } from '../../ui/dom';
import { t } from '../../ui/i18n';

const TOOLS = {
  brush: { shape: Brush, key: 'B' },
  rectangle: { shape: SquareDashed, key: 'R' },
  lasso: { shape: Lasso, key: 'L' },
  subject: { shape: WandSparkles, key: 'S' },
  eraser: { shape: Eraser, key: 'E' },
};
export type Tool = keyof typeof TOOLS;

export function isRound(tool: Tool): boolean {
  return tool === 'brush' || tool === 'eraser';
}

/** The painting controls. They outlive a spell of painting, so the user finds their tool and size as they left them. */
export class PaintTools {
  readonly element: HTMLElement;
  tool: Tool = 'brush';
  private readonly buttons = new Map<Tool, HTMLElement>();
  private readonly slider = h('input', { type: 'range', min: '2', max: '200', value: '32' });
  private readonly readout = h('span', { class: 'readout muted', 'aria-hidden': 'true' });
  private readonly hint = h('p', { role: 'status' });

  constructor(
    finish: () => void,
    private readonly onChange: () => void,
  ) {
    for (const tool of Object.keys(TOOLS) as Tool[]) {
      const { shape, key } = TOOLS[tool];
      const element = iconButton(t(`tool_${tool}`), shape, () => this.choose(tool));
      Object.assign(element, { title: `${element.title} (${key})`, ariaKeyShortcuts: key });
      this.buttons.set(tool, element);
    }
    Object.assign(this.slider, { ariaLabel: t('brushSize'), title: `${t('brushSize')} ([ ])` });
    onUser(this.slider, 'input', () => this.choose(isRound(this.tool) ? this.tool : 'brush'));
    this.element = h(
      'div',
      { class: 'shelf tools', role: 'group', 'aria-label': t('paintSelection') },
      h('div', { class: 'buttons' }, ...this.buttons.values()),
      h('div', { class: 'size' }, this.slider, this.readout),
      button({}, finish, t('done')),
      this.hint,
    );
    this.choose(this.tool);
  }

  /** The brush's diameter in CSS pixels. */
  get size(): number {
    return this.slider.valueAsNumber;
  }

  /** Acts on a tool's letter or a bracket, by its place on the keyboard, which an input method does not change. */
  shortcut({ code }: KeyboardEvent): void {
    const tool = [...this.buttons.keys()].find((name) => code === `Key${TOOLS[name].key}`);
    if (tool) this.choose(tool);
    if (code !== 'BracketLeft' && code !== 'BracketRight') return;
    this.slider.valueAsNumber += Math.ceil(this.size / 6) * (code === 'BracketLeft' ? -1 : 1);
    this.choose(this.tool);
  }

  /** Shows a message under the tools; with none, how to use the present tool. */
  say(message = t(this.tool === 'subject' ? 'subjectHint' : 'paintHint'), tone: 'muted' | 'error' = 'muted'): void {
    setText(this.hint, message);
    this.hint.className = tone;
  }

  private choose(tool: Tool): void {
    this.tool = tool;
    for (const [name, element] of this.buttons) element.ariaPressed = String(name === tool);
    setText(this.readout, String(this.size));
    this.say();
    this.onChange();
  }
}
