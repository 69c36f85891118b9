// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { SimulatedTools } from "./simulated-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(SimulatedTools, "SimulatedTools", {
    "getWeather": {
      parameters: [
        {"name":"city","schema":{"type":"string","description":"A city's name, such as Paris.","maxLength":200}},
        JSON.parse('{"name":"unit","optional":true,"defaulted":[[]],"schema":{"type":"string","enum":["celsius","fahrenheit"],"default":"celsius","description":"The unit of the temperature."}}'),
        JSON.parse('{"name":"days_ahead","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"0 for today, 1 for tomorrow.","minimum":0,"maximum":14}}'),
      ],
      returns: JSON.parse('{"type":"object","properties":{"simulated":{"type":"boolean","const":true},"note":{"type":"string"},"city":{"type":"string"},"daysAhead":{"type":"number"},"temperature":{"type":"number","description":"In `unit`."},"unit":{"type":"string","enum":["celsius","fahrenheit"]},"conditions":{"type":"string"},"humidityPercent":{"type":"number"},"windKph":{"type":"number"}},"required":["simulated","note","city","daysAhead","temperature","unit","conditions","humidityPercent","windKph"],"description":"What `get_weather` gives."}'),
      returnType: JSON.parse('{"type":"object","properties":{"city":{"type":"string"},"conditions":{"type":"string"},"daysAhead":{"type":"number"},"humidityPercent":{"type":"number"},"note":{"type":"string"},"simulated":{"type":"boolean","enum":[true]},"temperature":{"type":"number"},"unit":{"type":"string","enum":["celsius","fahrenheit"]},"windKph":{"type":"number"}},"required":["city","conditions","daysAhead","humidityPercent","note","simulated","temperature","unit","windKph"]}'),
      written: ["city","unit","days_ahead"],
    },
    "searchWeb": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"Words to look for.","maxLength":200}},
        JSON.parse('{"name":"max_results","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":3,"description":"Most pages to return.","minimum":1,"maximum":10}}'),
      ],
      returns: JSON.parse('{"type":"object","properties":{"simulated":{"type":"boolean","const":true},"note":{"type":"string"},"results":{"type":"array","items":{"type":"object","properties":{"title":{"type":"string"},"url":{"type":"string"},"snippet":{"type":"string"}},"required":["title","url","snippet"],"description":"A made-up web page for `search_web` to find."}}},"required":["simulated","note","results"],"description":"What `search_web` gives."}'),
      returnType: JSON.parse('{"type":"object","properties":{"note":{"type":"string"},"results":{"type":"array","items":{"type":"object","properties":{"snippet":{"type":"string"},"title":{"type":"string"},"url":{"type":"string"}},"required":["snippet","title","url"]}},"simulated":{"type":"boolean","enum":[true]}},"required":["note","results","simulated"]}'),
      written: ["query","max_results"],
    },
  });
  true satisfies $Same<$Method<(typeof SimulatedTools.prototype & $Lacking)["getWeather"], 0 | 1 | 2>, $3092cd806a86, "SimulatedTools.getWeather has changed. Run `npx toolwright generate`.">;
  true satisfies $Same<$Method<(typeof SimulatedTools.prototype & $Lacking)["searchWeb"], 0 | 1>, $77a272983a09, "SimulatedTools.searchWeb has changed. Run `npx toolwright generate`.">;
}

const checks = {
  canary: (keepsItsName: unknown): unknown => keepsItsName,
};

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods, checks };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}

type $Same<Now, Then, Message> = [Now] extends [Then] ? ([Then] extends [Now] ? true : Message) : Message;
type $Lacking = Record<string, undefined>;
type $Method<Method, Shown extends number> = Method extends (...parameters: infer P) => infer Result
  ? { count: `${P["length"]}`; parameters: { [I in Shown]: $Shape<P[I]> }; result: $Shape<Result> }
  : never;
type $Shape<T> = unknown extends T ? "unknown"
  : T extends void ? "undefined"
  : T extends string ? (T extends object ? `'${string}'` : `'${T}'`)
  : T extends number | bigint ? (T extends object ? `${number}` : `${T}`)
  : T extends boolean ? (T extends true ? "true" : "false")
  : T extends null ? "null"
  : T extends Function | symbol ? "no data"
  : T extends PromiseLike<unknown> ? $Shape<Awaited<T>>
  : T extends readonly unknown[] ? ("0" extends keyof T ? $Tuple<T> : { items: $Shape<T[number]> })
  : T extends { toJSON(...parameters: never): infer Json } ? { json: $Shape<Json> }
  : T extends Iterable<infer Item> | AsyncIterable<infer Item> ? { yields: $Shape<Item> }
  : T extends { pipe: Function; forEach(next: (item: infer Item) => void, ...others: never): unknown } ? { emits: $Shape<Item> }
  : { keys: `${keyof $Fields<T> & (string | number)}`; fields: $Fields<T> };
type $Tuple<T extends readonly unknown[]> = { items: $Shape<T[number]>; at: $Fields<Pick<T, keyof T & `${number}`>> };
type $Fields<T> = { [K in keyof T as K extends symbol ? never : T[K] extends Function | undefined ? never : K]: $Shape<T[K]> };
type $2d201c51970b = { city: `'${string}'`; conditions: `'${string}'`; daysAhead: `${number}`; humidityPercent: `${number}`; note: `'${string}'`; simulated: "true"; temperature: `${number}`; unit: "'celsius'" | "'fahrenheit'"; windKph: `${number}` };
type $6c1e45702442 = { fields: $2d201c51970b; keys: "city" | "conditions" | "daysAhead" | "humidityPercent" | "note" | "simulated" | "temperature" | "unit" | "windKph" };
type $3092cd806a86 = { count: "1" | "2" | "3"; parameters: { 0: `'${string}'`; 1: "'celsius'" | "'fahrenheit'" | "undefined"; 2: "undefined" | `${number}` }; result: $6c1e45702442 };
type $8f293df88e4a = { fields: { snippet: `'${string}'`; title: `'${string}'`; url: `'${string}'` }; keys: "snippet" | "title" | "url" };
type $3f87a1777471 = { fields: { note: `'${string}'`; results: { items: $8f293df88e4a }; simulated: "true" }; keys: "note" | "results" | "simulated" };
type $77a272983a09 = { count: "1" | "2"; parameters: { 0: `'${string}'`; 1: "undefined" | `${number}` }; result: $3f87a1777471 };
