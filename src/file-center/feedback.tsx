// Questions to the user, and word of how an action went.
import { signal } from '@preact/signals';
import { CircleAlert, CircleCheck, X } from 'lucide';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { failureOf, type Failure } from '../protocol/errors';
import { explain, t } from './i18n';
import { reload } from './live';
import { Button, Icon } from './parts';

interface Question {
  title: string;
  body: ComponentChildren;
  confirm: string;
  destroys?: boolean;
}

const DONE_MS = 5000;

const question = signal<(Question & { answer(fields?: FormData): void }) | undefined>(undefined);
const news = signal<{ text: string; failed: boolean } | undefined>(undefined);

/** Resolves with the fields of its body, or with nothing if the user declines. */
export function ask(asked: Question): Promise<FormData | undefined> {
  return new Promise((answer) => (question.value = { ...asked, answer }));
}

export function announce(text: string): void {
  const shown = (news.value = { text, failed: false });
  setTimeout(() => news.value === shown && (news.value = undefined), DONE_MS);
}

/** Resolves with whether it worked. A failure stays on screen until it is dismissed, or the next action starts. */
export async function act(
  work: () => Promise<unknown>,
  done: string,
  describe: (failure: Failure) => string = explain,
): Promise<boolean> {
  news.value = undefined;
  try {
    await work();
    announce(done);
    return true;
  } catch (error) {
    news.value = { text: describe(failureOf(error)), failed: true };
    return false;
  } finally {
    reload();
  }
}

function Dialog({ title, body, confirm, destroys, answer }: NonNullable<typeof question.value>): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current!.showModal();
    dialog.current!.querySelector('input')?.select();
  }, []);
  function closed(): void {
    const { returnValue } = dialog.current!;
    answer(returnValue ? new FormData(dialog.current!.querySelector('form')!) : undefined);
    question.value = undefined;
  }
  // Cancel comes first, so that it has the focus when there is no field and Enter destroys nothing.
  return (
    <dialog ref={dialog} aria-labelledby="question" aria-describedby="question-body" onClose={closed}>
      <form method="dialog" class="stack">
        <h2 id="question">{title}</h2>
        <div id="question-body" class="stack">
          {body}
        </div>
        <div class="row end">
          <Button label={t('cancel')} onPress={() => dialog.current!.close()} />
          <button class={destroys ? 'danger' : 'primary'} value="yes">
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function Feedback(): VNode {
  const shown = news.value;
  return (
    <>
      {question.value && <Dialog {...question.value} />}
      <div class="news" role="status">
        {shown && (
          <div class="row" data-failed={shown.failed}>
            <Icon shape={shown.failed ? CircleAlert : CircleCheck} />
            <p>{shown.text}</p>
            <Button label={t('dismiss')} icon={X} look="quiet square" onPress={() => (news.value = undefined)} />
          </div>
        )}
      </div>
    </>
  );
}
