import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { awaitConnection } from '../../src/page/connection';

export default defineUnlistedScript({ globalName: false, main: awaitConnection });
