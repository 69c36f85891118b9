import { registerSchemas } from './toolwright.gen.js';

export type { Page } from './search.js';
export {
  type SearchReport,
  SimulatedTools,
  type SimulatedToolsOptions,
  type WeatherReport,
} from './simulated-tools.js';
export type { Weather } from './weather.js';

registerSchemas();
