import { stem } from 'porter2';

/** Grammar and politeness. Tools seldom use these words, so their rarity would pass for importance. */
const FILLER = `
  a about after all also am an and any are as at be been being both but by can could d did do does for from had has
  have he hello help her here hey hi him his how i if in into is it its just kindly know let like ll m may me might
  must my need of on or our please re really s shall she should so some t tell than thank thanks that the their them
  then there these they this those to us ve very want was we were what when which who whom why will with would you
  your`;

/** Everyday words, of which a user may say one and a tool another. */
const RELATED = `
  find search lookup look locate discover browse
  get fetch retrieve obtain show display
  create make generate build add new
  delete remove erase clear drop discard
  update change modify edit alter adjust
  start begin launch run execute
  stop end halt cancel terminate quit
  buy purchase order shop shopping
  book reserve reservation appointment
  send transfer share forward
  pay payment bill invoice charge
  refund reimburse repay
  calculate compute solve
  convert conversion exchange
  translate translation language
  predict forecast estimate
  recommend suggest recommendation suggestion advice
  check verify validate confirm
  summary summarize summarise overview
  save store keep
  play listen watch
  rent rental lease hire
  price cost fee fare cheap expensive
  money cash currency funds dollar euro
  stock share equity ticker
  crypto cryptocurrency bitcoin
  loan mortgage borrow debt
  weather rain snow sunny temperature forecast
  movie film cinema
  music song track album playlist
  picture photo image photograph pic
  video clip
  news headline article
  book novel author
  food meal dish recipe cook
  restaurant eat dine dinner lunch breakfast
  drink beverage coffee tea
  hotel room accommodation lodging stay
  house home apartment property
  travel trip journey vacation holiday tour
  flight fly plane airline airport
  car vehicle automobile
  taxi cab ride
  route direction navigate distance far
  location place address city where
  near nearby nearest closest
  doctor physician dentist medical health
  medicine drug medication pill
  disease illness sick symptom
  exercise workout fitness gym
  job career employment vacancy
  company business firm organization
  employee staff worker
  customer client
  user account profile
  product item goods
  message text sms chat
  email mail inbox
  phone telephone mobile call
  meeting event calendar schedule appointment
  reminder remind alarm alert notify notification
  task todo chore
  file document doc
  folder directory
  website site webpage url link web
  error bug issue problem fault
  game match
  soccer football
  review rating feedback
  law legal lawsuit court
  study research paper academic
  learn course lesson education
  average mean
  count number many
  latest recent newest current
  biggest largest maximum highest
  smallest minimum lowest
  history past previous historical
  meaning definition define dictionary`;

const listed = (text: string): string[] => text.trim().split(/\s+/);
const filler = new Set(listed(FILLER));
let relatedByStem: Map<string, string[]> | undefined;

function indexRelated(): Map<string, string[]> {
  const related = new Map<string, string[]>();
  for (const group of RELATED.trim().split('\n').map(listed)) {
    for (const key of group.map(stem)) related.set(key, [...(related.get(key) ?? []), ...group]);
  }
  return related;
}

export const isFiller = (word: string): boolean => filler.has(word);

/** The words that may stand for this one, in any of its forms. */
export const relatedTo = (word: string): string[] => (relatedByStem ??= indexRelated()).get(stem(word)) ?? [];
