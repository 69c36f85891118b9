// Two made-up databases, named and typed in different styles.
import Database from 'libsql';
import { seeded } from './random.js';

const FIRST = 'Ada Bram Cleo Dev Esme Farid Gwen Hugo Ines Jonas Kira Luca Mina'.split(' ');
const LAST = 'Abbott Baptiste Costa Duarte Eriksen Fontaine Grover Haas Ivanov Jansen Kowalski'.split(' ');
const person = (index) => [FIRST[index % FIRST.length], LAST[index % LAST.length]];

export function write(path, schema, fill) {
  const database = new Database(path);
  database.exec(`BEGIN; ${schema}`);
  fill((table, count, rowOf) => {
    for (let index = 0; index < count; index++) {
      const row = [index + 1, ...rowOf(index)];
      database.prepare(`INSERT INTO ${table} VALUES (${row.map(() => '?')})`).run(row);
    }
  });
  database.exec('COMMIT');
  database.close();
}

const CLINIC = `
  CREATE TABLE owners (id INTEGER PRIMARY KEY, full_name TEXT NOT NULL, town TEXT NOT NULL, phone TEXT);
  CREATE TABLE pets (id INTEGER PRIMARY KEY, owner_id INTEGER NOT NULL REFERENCES owners, name TEXT NOT NULL,
    species TEXT NOT NULL, born_on DATE, weight_kg REAL);
  CREATE TABLE vets (id INTEGER PRIMARY KEY, full_name TEXT NOT NULL, specialty TEXT NOT NULL, hired_on DATE NOT NULL);
  CREATE TABLE visits (id INTEGER PRIMARY KEY, pet_id INTEGER NOT NULL REFERENCES pets,
    vet_id INTEGER NOT NULL REFERENCES vets, visited_on DATE NOT NULL, reason TEXT NOT NULL, fee REAL NOT NULL,
    paid BOOLEAN NOT NULL);`;

export function createClinic(path) {
  const { next, between, pick, instant } = seeded(7_031);
  const day = (from, to) => instant(from, to).slice(0, 10);
  const starts = 'Bis Mo Pep Zig Nu Tof Wal Cin Ro Fen'.split(' ');
  const ends = 'cuit chi per gy gget fee do der ver nel ka'.split(' ');
  const heaviest = { Dog: 45, Cat: 8, Rabbit: 4, Parrot: 1.5, 'Guinea pig': 1.2 };
  write(path, CLINIC, (add) => {
    add('owners', 60, (index) => [
      person(index).join(' '),
      pick(['Ashford', 'Brookvale', 'Cold Harbour', 'Dunmore', 'Eastleigh']),
      next() < 0.2 ? null : `555-0${between(100, 199)}`,
    ]);
    add('pets', 110, (index) => {
      const species = pick(Object.keys(heaviest));
      const weight = Number(((0.3 + 0.7 * next()) * heaviest[species]).toFixed(2));
      return [between(1, 60), starts[index % 10] + ends[index % 11], species, day('2010-01-01', '2022-12-31'), weight];
    });
    add('vets', 7, (index) => [
      person(70 + index).join(' '),
      ['general', 'surgery', 'general', 'dentistry', 'exotics', 'surgery', 'general'][index],
      day('2012-01-01', '2022-12-31'),
    ]);
    add('visits', 700, () => [
      between(1, 104),
      pick([3, 1, 5, 2, 7, 4, 6]),
      day('2023-01-01', '2025-12-31'),
      pick(['check-up', 'vaccination', 'injury', 'dental', 'surgery']),
      between(50, 900) / 2,
      next() < 0.88 ? 1 : 0,
    ]);
  });
}

const HELPDESK = `
  CREATE TABLE team (team_id INTEGER PRIMARY KEY, title VARCHAR(40) NOT NULL, office VARCHAR(40) NOT NULL);
  CREATE TABLE staff_member (staff_id INTEGER PRIMARY KEY, first_name VARCHAR(40), last_name VARCHAR(40),
    team_id INTEGER REFERENCES team (team_id), hourly_rate NUMERIC);
  CREATE TABLE account (account_id INTEGER PRIMARY KEY, company VARCHAR(80) NOT NULL, plan VARCHAR(12) NOT NULL,
    country_code CHAR(2) NOT NULL, seats INTEGER NOT NULL);
  CREATE TABLE ticket (ticket_id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL REFERENCES account (account_id),
    assignee_id INTEGER REFERENCES staff_member (staff_id), status VARCHAR(12) NOT NULL, priority VARCHAR(8) NOT NULL,
    channel VARCHAR(8) NOT NULL, opened_at DATETIME NOT NULL, rating INTEGER);
  CREATE TABLE time_entry (entry_id INTEGER PRIMARY KEY, ticket_id INTEGER NOT NULL REFERENCES ticket (ticket_id),
    staff_id INTEGER NOT NULL REFERENCES staff_member (staff_id), minutes INTEGER NOT NULL);`;

export function createHelpdesk(path) {
  const { next, between, pick, instant } = seeded(90_210);
  const ids = (count) => Array.from({ length: count }, (_, index) => 1 + ((index * 7 + 3) % count));
  const brands = 'Alder Birch Cobalt Delta Ember Fjord Granite Harbor Indigo'.split(' ');
  const trades = 'Logistics Foods Labs Media Energy'.split(' ');
  const teams = { Billing: 'Lisbon', Onboarding: 'Toronto', Platform: 'Lisbon', Security: 'Singapore' };
  write(path, HELPDESK, (add) => {
    add('team', 4, (index) => Object.entries(teams)[index]);
    add('staff_member', 18, (index) => [...person(100 + index), pick([3, 1, 2, 4]), between(88, 260) / 4]);
    add('account', 45, (index) => [
      `${brands[index % 9]} ${trades[index % 5]}`,
      pick(['starter', 'business', 'enterprise']),
      pick(['US', 'DE', 'GB', 'FR', 'JP', 'BR']),
      between(3, 480),
    ]);
    add('ticket', 900, () => {
      const status = pick(['CLOSED', 'CLOSED', 'OPEN', 'IN_PROGRESS', 'ON_HOLD']);
      return [
        pick(ids(45)),
        next() < 0.07 ? null : pick(ids(18)),
        status,
        pick(['normal', 'low', 'high', 'urgent']),
        pick(['email', 'chat', 'phone']),
        instant('2024-01-01', '2025-12-31').slice(0, 19).replace('T', ' '),
        status === 'CLOSED' && next() < 0.7 ? pick([5, 4, 3, 2, 1]) : null,
      ];
    });
    add('time_entry', 1500, () => [between(1, 900), pick(ids(18).reverse()), 5 * between(1, 24)]);
  });
}
