import { CloudUpload } from 'lucide';
import type { Operation } from '../protocol/edit';
import type { Activity } from '../protocol/popup';
import { h, icon } from './dom';
import { t } from './i18n';

/** Such as "Editing · blur · local". */
export function activityText({ action, state, operation, engine }: Activity): string {
  const verb = state === 'failed' ? t('activityFailed', t(`running_${action}`)) : t(`${state}_${action}`);
  const what = operation && (t(`operation_${operation as Operation}`) || operation);
  return [verb, what, engine !== operation && engine].filter(Boolean).join(' · ');
}

export function uploadsTag(): HTMLElement {
  return h('span', { class: 'tag', title: t('uploadsWhy') }, icon(CloudUpload), t('uploads'));
}
