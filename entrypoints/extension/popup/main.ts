import { showPopup } from '../../../src/popup/popup';

void showPopup();
