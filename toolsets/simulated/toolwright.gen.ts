// Written by `toolwright generate`. Run it again instead of editing this file.
/* eslint-disable */
import { SimulatedTools } from "./simulated-tools.js";

/** Gives each toolset the schemas of its methods. Call it once, before `extractTools`. */
export function registerSchemas(): void {
  register(SimulatedTools, "SimulatedTools", {
    "getWeather": {
      parameters: [
        {"name":"city","schema":{"type":"string","description":"A city's name, such as Paris.","maxLength":200}},
        {"name":"unit","optional":true,"defaulted":[[]],"schema":{"type":"string","enum":["celsius","fahrenheit"],"default":"celsius","description":"The unit of the temperature."}},
        {"name":"days_ahead","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":0,"description":"0 for today, 1 for tomorrow.","minimum":0,"maximum":14}},
      ],
      returns: {"type":"object","properties":{"simulated":{"type":"boolean","const":true},"note":{"type":"string"},"city":{"type":"string"},"daysAhead":{"type":"number"},"temperature":{"type":"number","description":"In `unit`."},"unit":{"type":"string","enum":["celsius","fahrenheit"]},"conditions":{"type":"string"},"humidityPercent":{"type":"number"},"windKph":{"type":"number"}},"required":["simulated","note","city","daysAhead","temperature","unit","conditions","humidityPercent","windKph"],"description":"What `get_weather` gives."},
      returnType: {"type":"object","properties":{"city":{"type":"string"},"conditions":{"type":"string"},"daysAhead":{"type":"number"},"humidityPercent":{"type":"number"},"note":{"type":"string"},"simulated":{"type":"boolean","enum":[true]},"temperature":{"type":"number"},"unit":{"type":"string","enum":["celsius","fahrenheit"]},"windKph":{"type":"number"}},"required":["city","conditions","daysAhead","humidityPercent","note","simulated","temperature","unit","windKph"]},
      written: ["city","unit","days_ahead"],
    },
    "searchWeb": {
      parameters: [
        {"name":"query","schema":{"type":"string","description":"Words to look for.","maxLength":200}},
        {"name":"max_results","optional":true,"defaulted":[[]],"schema":{"type":"integer","default":3,"description":"Most pages to return.","minimum":1,"maximum":10}},
      ],
      returns: {"type":"object","properties":{"simulated":{"type":"boolean","const":true},"note":{"type":"string"},"results":{"type":"array","items":{"type":"object","properties":{"title":{"type":"string"},"url":{"type":"string"},"snippet":{"type":"string"}},"required":["title","url","snippet"],"description":"A made-up web page for `search_web` to find."}}},"required":["simulated","note","results"],"description":"What `search_web` gives."},
      returnType: {"type":"object","properties":{"note":{"type":"string"},"results":{"type":"array","items":{"type":"object","properties":{"snippet":{"type":"string"},"title":{"type":"string"},"url":{"type":"string"}},"required":["snippet","title","url"]}},"simulated":{"type":"boolean","enum":[true]}},"required":["note","results","simulated"]},
      written: ["query","max_results"],
    },
  });
}

function register(toolset: object, name: string, methods: object): void {
  const value = { version: 1, name, methods };
  Object.defineProperty(toolset, Symbol.for("toolwright.schemas"), { value, configurable: true });
}
