// onError words a failure for the model, while the application still gets the original error.
import { extractTools, tool } from 'toolwright';

export class Division {
  @tool('Divide one number by another.', {
    readOnly: true,
    onError: (error) => `${error.message}. Ask the user for another divisor.`,
  })
  divide(dividend: number, divisor: number): number {
    if (divisor === 0) throw new RangeError('Cannot divide by zero');
    return dividend / divisor;
  }
}

const tools = extractTools(new Division());
const result = await tools.call('divide', { dividend: 1, divisor: 0 });

console.log(`The model reads: ${result.text}`);
if (!result.ok) console.log(`The application gets: ${String(result.error)}`);

// Output:
// The model reads: Error: Cannot divide by zero. Ask the user for another divisor.
// The application gets: RangeError: Cannot divide by zero
