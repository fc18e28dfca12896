interface Navigating {
  navigation: EventTarget;
}
interface EntryChange extends Event {
  navigationType: 'push' | 'replace' | 'reload' | 'traverse' | null;
  from: { url: string | null };
}

/**
 * Calls `leave` when the user goes elsewhere: to a new document, or by a push or traverse to another URL in this one.
 * A page kept in the back/forward cache has been left too.
 */
export function onNavigation(leave: () => void, signal: AbortSignal): void {
  addEventListener('pagehide', (event) => event.isTrusted && leave(), { signal, capture: true });
  (window as unknown as Navigating).navigation.addEventListener(
    'currententrychange',
    (event) => {
      const { navigationType, from } = event as EntryChange;
      if ((navigationType === 'push' || navigationType === 'traverse') && from.url !== location.href) leave();
    },
    { signal },
  );
}
