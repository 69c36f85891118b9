- question: How many pets are registered?
  sql: SELECT count(*) FROM pets
- question: How many cats do we have on our books?
  sql: SELECT count(*) FROM pets WHERE species = 'Cat'
- question: What's the name of the heaviest pet?
  sql: SELECT name FROM pets ORDER BY weight_kg DESC LIMIT 1
- question: What does a visit cost on average?
  sql: SELECT avg(fee) FROM visits
- question: Which vet has been with us the longest?
  sql: SELECT full_name FROM vets ORDER BY hired_on LIMIT 1
- question: How many owners haven't given us a phone number?
  sql: SELECT count(*) FROM owners WHERE phone IS NULL
- question: How many owners live in cold harbour?
  sql: SELECT count(*) FROM owners WHERE town = 'Cold Harbour'
- question: Which vets specialise in surgery?
  sql: SELECT full_name FROM vets WHERE specialty = 'surgery'
- question: What is the average weight of the dogs?
  sql: SELECT avg(weight_kg) FROM pets WHERE species = 'Dog'
- question: How much money is still unpaid?
  sql: SELECT sum(fee) FROM visits WHERE NOT paid
- question: How many checkups have we done?
  sql: SELECT count(*) FROM visits WHERE reason = 'check-up'
- question: How many visits were there in March 2024?
  sql: SELECT count(*) FROM visits WHERE visited_on LIKE '2024-03%'
- question: Which vet has handled the most visits?
  sql: SELECT full_name FROM vets JOIN visits ON vet_id = vets.id GROUP BY vets.id ORDER BY count(*) DESC LIMIT 1
- question: Who owns Mochi?
  sql: SELECT full_name FROM owners JOIN pets ON owner_id = owners.id WHERE name = 'Mochi'
- question: How many times has Pepper been in?
  sql: SELECT count(*) FROM visits JOIN pets ON pet_id = pets.id WHERE name = 'Pepper'
- question: What did we charge for vaccinations in 2025, all together?
  sql: SELECT sum(fee) FROM visits WHERE reason = 'vaccination' AND visited_on LIKE '2025%'
- question: Which town has the fewest owners?
  sql: SELECT town FROM owners GROUP BY town ORDER BY count(*) LIMIT 1
- question: How many pets were born before 2015?
  sql: SELECT count(*) FROM pets WHERE born_on < '2015-01-01'
- question: How many visits were for rabbits?
  sql: SELECT count(*) FROM visits JOIN pets ON pet_id = pets.id WHERE species = 'Rabbit'
- question: How many pets belong to people from Ashford?
  sql: SELECT count(*) FROM pets JOIN owners ON owner_id = owners.id WHERE town = 'Ashford'
- question: How many pets have never had a visit?
  sql: SELECT count(*) FROM pets WHERE id NOT IN (SELECT pet_id FROM visits)
- question: Which owner has been charged the most overall?
  sql: SELECT full_name FROM owners JOIN pets ON owner_id = owners.id JOIN visits ON pet_id = pets.id GROUP BY owners.id ORDER BY sum(fee) DESC LIMIT 1
- question: What percentage of visits were for an injury?
  sql: SELECT 100.0 * avg(reason = 'injury') FROM visits
- question: How many owners have more than two pets?
  sql: SELECT count(*) FROM (SELECT 1 FROM pets GROUP BY owner_id HAVING count(*) > 2)
