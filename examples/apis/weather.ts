// The weather now, from OpenWeather. Its key travels in the URL, and still appears in no result, error or trace.
//
//   OPENWEATHER_API_KEY=… npx tsx examples/apis/weather.ts Oslo
import { ToolContext, ToolError, extractTools, tool } from 'toolwright';
import { ApiError, ApiTools } from 'toolwright/toolsets/http';

interface Report {
  name: string;
  main: { temp: number };
  weather: { description: string }[];
}

export class WeatherTools extends ApiTools {
  constructor() {
    super({
      baseUrl: process.env.OPENWEATHER_API_URL ?? 'https://api.openweathermap.org/data/2.5',
      key: { env: 'OPENWEATHER_API_KEY', query: 'appid' },
    });
  }

  /** @param city A name, with a country code where it is ambiguous: "Paris,FR". */
  @tool('Get the weather in a city now. It gives no forecast.', { name: 'get_weather', readOnly: true })
  async getWeather(city: string, { signal }: ToolContext) {
    try {
      const report = await this.request<Report>('/weather', { query: { q: city, units: 'metric' }, signal });
      return { city: report.name, celsius: report.main.temp, sky: report.weather[0]?.description };
    } catch (error) {
      const unknown = error instanceof ApiError && error.status === 404;
      throw unknown ? new ToolError(`No city "${city}". Check the spelling, or try a larger one nearby.`) : error;
    }
  }
}

// An agent given these tools makes the same call.
const result = await extractTools(new WeatherTools()).call('get_weather', { city: process.argv[2] ?? 'Oslo' });
console.log(result.text);
process.exitCode = result.ok ? 0 : 1;
