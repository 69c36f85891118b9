// A sole object parameter is the tool's argument object, however deep it goes.
import { extractTools, tool } from 'toolwright';

interface Shipment {
  to: { city: string; country: 'DE' | 'FR' | 'GB' };
  parcels: {
    /** @exclusiveMinimum 0 */
    kilograms: number;
  }[];
}

export class Shipping {
  @tool('Quote the price of a shipment.', { readOnly: true })
  quote({ to, parcels }: Shipment): string {
    const weight = parcels.reduce((sum, { kilograms }) => sum + kilograms, 0);
    return `${weight} kg to ${to.city} costs €${5 + 2 * weight}`;
  }
}

const tools = extractTools(new Shipping());

const parcels = [{ kilograms: 2 }, { kilograms: 1.5 }];
console.log((await tools.call('quote', { to: { city: 'Lyon', country: 'FR' }, parcels })).text);

// Every fault of a call is reported at once, by path.
console.log((await tools.call('quote', { to: { city: 'Oslo', country: 'NO' }, parcels: [{ kilograms: 0 }] })).text);

// Output:
// 3.5 kg to Lyon costs €12
// Error: quote did not run. Fix these arguments and call it again:
// - to.country: must be one of "DE", "FR", "GB", not "NO"
// - parcels[0].kilograms: must be greater than 0
