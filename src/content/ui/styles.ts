import theme from '../../ui/theme.css?inline';
import pageUi from './page-ui.css?inline';

/** A constructed sheet is not subject to the page's CSP. It works only in the window that made it. */
export function adoptStyles(root: Document | ShadowRoot, view: Window): void {
  const sheet = new (view as typeof window).CSSStyleSheet();
  sheet.replaceSync(theme + pageUi);
  root.adoptedStyleSheets = [sheet];
}
