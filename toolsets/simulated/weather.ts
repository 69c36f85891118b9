import { createHash } from 'node:crypto';

const CONDITIONS = ['sunny', 'partly cloudy', 'cloudy', 'fog', 'rain', 'storm'];

/** A day's made-up weather in one city. */
export interface Weather {
  /** In Celsius. */
  temperature: number;
  conditions: string;
  humidityPercent: number;
  windKph: number;
}

/** Weather that depends on nothing but its arguments. A city keeps its climate from day to day. */
export function inventWeather(seed: string | number, city: string, day: number): Weather {
  const roll = (sides: number, ...what: unknown[]) =>
    createHash('sha256')
      .update(JSON.stringify([String(seed), city, ...what]))
      .digest()
      .readUInt32BE() % sides;
  const temperature = roll(32, 'climate') - 5 + roll(7, 'temperature', day);
  const sky = CONDITIONS[roll(CONDITIONS.length, 'sky', day)] as string;
  const wet = ['fog', 'rain', 'storm'].includes(sky);
  return {
    temperature,
    conditions: sky === 'rain' && temperature <= 0 ? 'snow' : sky,
    humidityPercent: (wet ? 75 : 35) + roll(25, 'humidity', day),
    windKph: (sky === 'storm' ? 45 : 0) + roll(25, 'wind', day),
  };
}
