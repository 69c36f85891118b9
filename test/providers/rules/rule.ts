import type { Turn } from '../wires/wire.js';

/** A request as the rules see it. */
export interface Seen {
  body: any;
  turns: Turn[];
  tools: { name: string; parameters?: any; strict?: boolean }[];
  /** Whose signatures the server takes. */
  issuer: string;
}

/** Gives the reason for which a server refuses a request, if it does. */
export type Rule = (request: Seen) => string | false | undefined;

export const each =
  (items: (request: Seen) => any[]) =>
  (fault: (item: any, index: number, request: Seen) => string | false | undefined): Rule =>
  (request) =>
    items(request)
      .map((item, index) => fault(item, index, request))
      .find(Boolean);

export const callsIn = ({ turns }: Seen) => turns.flatMap(({ calls }) => calls);
export const eachTurn = each(({ turns }) => turns);
export const eachCall = each(callsIn);
export const eachMedia = each(({ turns }) => turns.flatMap(({ media }) => media));
export const eachPart = each(({ body }) =>
  body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : [])),
);
export const eachItem = each(({ body }) => body.input);
export const words = (list: string) => list.split(' ');
export const stranger = (object, known: string) => Object.keys(object).find((key) => !words(known).includes(key));
export const named = (fault: string, name?: string) => name !== undefined && `${fault}: ${name}`;
export const repeated = (values) => values.find((value, index) => value !== undefined && values.indexOf(value) < index);
export const withoutSystem = (turns: Turn[]) => turns.filter(({ role }) => role !== 'system');
