import { showWelcome } from '../../../src/welcome/welcome';

void showWelcome();
