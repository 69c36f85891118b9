import { ToolError, tool } from '../../src/index.js';
import { folded } from '../documents/words.js';
import { type Page, type Search, placeholders, searchOver } from './search.js';
import { type Weather, inventWeather } from './weather.js';

/** The world that `SimulatedTools` reports on. */
export interface SimulatedToolsOptions {
  /** Another seed gives other weather. */
  seed?: string | number;
  /** Fixed weather by city, for tests. What is left out is invented. */
  weather?: Record<string, Partial<Weather>>;
  /** The pages to search. Without them, every query gets placeholders. */
  pages?: Page[];
}

/** What `get_weather` gives. */
export interface WeatherReport extends Weather {
  simulated: true;
  note: string;
  city: string;
  daysAhead: number;
  /** In `unit`. */
  temperature: number;
  unit: 'celsius' | 'fahrenheit';
}

/** What `search_web` gives. */
export interface SearchReport {
  simulated: true;
  note: string;
  results: Page[];
}

const LABEL = { simulated: true, note: 'Simulated data, not real. Say so if you pass it on.' } as const;

const cityKey = (city: string) => folded(city).trim().replace(/\s+/g, ' ');

/**
 * Made-up weather and web search for teaching and tests: offline, the same every time, and labelled as simulated.
 *
 * @example
 * const tools = extractTools(new SimulatedTools({ weather: { Oslo: { temperature: -3, conditions: 'snow' } } }));
 */
export class SimulatedTools {
  readonly #seed: string | number;
  readonly #weather: Map<string, Partial<Weather>>;
  readonly #search: Search;

  constructor({ seed = 0, weather = {}, pages }: SimulatedToolsOptions = {}) {
    this.#seed = seed;
    this.#weather = new Map(Object.entries(weather).map(([city, fixed]) => [cityKey(city), fixed]));
    this.#search = pages ? searchOver(pages) : placeholders;
  }

  /**
   * @param city A city's name, such as Paris.
   * @param unit The unit of the temperature.
   * @param days_ahead 0 for today, 1 for tomorrow.
   */
  @tool('Get simulated (not real) weather for a city. Use it when asked about the weather or a forecast.', {
    name: 'get_weather',
    readOnly: true,
  })
  getWeather(
    /** @maxLength 200 */ city: string,
    unit: 'celsius' | 'fahrenheit' = 'celsius',
    /** @minimum 0 @maximum 14 @TJS-type integer */ days_ahead = 0,
  ): WeatherReport {
    const key = cityKey(city);
    if (!key)
      throw new ToolError("Give a city's name. If the user named none, ask.", { code: 'simulated_empty_input' });
    const weather = { ...inventWeather(this.#seed, key, days_ahead), ...this.#weather.get(key) };
    const temperature = unit === 'celsius' ? weather.temperature : Math.round(weather.temperature * 18 + 320) / 10;
    return { ...LABEL, city: city.trim(), daysAhead: days_ahead, ...weather, temperature, unit };
  }

  /**
   * @param query Words to look for.
   * @param max_results Most pages to return.
   */
  @tool('Search a simulated (not real) web. Use it when asked to look something up.', {
    name: 'search_web',
    readOnly: true,
  })
  searchWeb(
    /** @maxLength 200 */ query: string,
    /** @minimum 1 @maximum 10 @TJS-type integer */ max_results = 3,
  ): SearchReport {
    if (!query.trim()) throw new ToolError('Give a few words to look for.', { code: 'simulated_empty_input' });
    return { ...LABEL, results: this.#search(query.trim(), max_results) };
  }
}
