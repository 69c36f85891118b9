import { Injectable } from '@nestjs/common';
import { tool } from 'toolwright';

/** Tools that the browser carries out. Each method declares arguments and a result, and never runs. */
@Injectable()
export class PageTools {
  /** @param choices A few short answers to offer as buttons. The customer may also write their own. */
  @tool('Ask the customer a question, and wait for the answer.', { external: true })
  ask(question: string, choices: string[]): { answer: string } {
    throw new Error(`Only the customer can answer "${question}" (${choices.join(', ')}).`);
  }

  @tool('Switch the page between its light and dark look.', { external: true })
  setTheme(theme: 'light' | 'dark'): { previous: 'light' | 'dark' } {
    throw new Error(`Only the page can turn ${theme}.`);
  }
}
