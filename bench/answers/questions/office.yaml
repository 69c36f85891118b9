# Model-written. `search` is a query that finds the answer, or the figure that `uses` names and the SQL needs.
- question: How many orders did we take in 2025?
  sql: SELECT count(*) FROM orders
- question: What did all our orders come to?
  sql: SELECT sum(total) FROM orders
- question: How much did we sell in March 2025?
  sql: SELECT sum(total) FROM orders WHERE ordered_on LIKE '2025-03%'
- question: How many orders were over 1,000 euros?
  sql: SELECT count(*) FROM orders WHERE total > 1000
- question: How many customers do we have?
  sql: SELECT count(*) FROM customers
- question: How many customers live in Köln?
  sql: SELECT count(*) FROM customers WHERE town = 'Köln'
- question: How many customers have the postcode 04109?
  sql: SELECT count(*) FROM customers WHERE postcode = '04109'
- question: Which customer has spent the most?
  sql: SELECT name FROM orders JOIN customers USING (customer_id) GROUP BY name ORDER BY sum(total) DESC LIMIT 1
- question: What's our dearest product?
  sql: SELECT product FROM stock_products ORDER BY price DESC LIMIT 1
- question: How many helmets are in stock altogether?
  sql: SELECT sum(in_stock) FROM stock_products WHERE category = 'Helmet'
- question: Of which product did we sell the most units?
  sql: SELECT product FROM orders JOIN stock_products USING (product_id) GROUP BY product ORDER BY sum(quantity) DESC LIMIT 1
- question: How many deliveries came from suppliers in the second half of 2025?
  sql: SELECT count(*) FROM stock_deliveries WHERE delivered_on >= '2025-07-01'
- question: What did the deliveries from Brandt Metall cost in all?
  sql: SELECT sum(cost) FROM stock_deliveries WHERE supplier = 'Brandt Metall'
- question: How many hours does a brake repair take on average?
  sql: SELECT avg(hours) FROM repairs WHERE job = 'brakes'
- { question: For how many months is a battery under warranty?, search: battery warranty months, answer: 30 }
- { question: What's the excess on a claim for a motor?, search: motor excess, answer: 75 }
- { question: Above what load is the warranty void?, search: load voids warranty, answer: 135 }
- { question: Who is the workshop's landlord?, search: landlord, answer: Ottilie Brenner }
- { question: How much notice do we have to give to leave the workshop?, search: lease notice, answer: 7 }
- { question: What discount do staff get on parts?, search: staff discount, answer: 35 }
- { question: What do we charge for an hour of Tomas's work?, search: Tomas hourly rate, answer: 54 }
- { question: Who has the spare key?, search: spare key, answer: Henrike Vogt }
- { question: How long do we have to pay an invoice from Norrland Parts?, search: Norrland invoices due, answer: 21 }
- { question: What does it cost to send a whole bicycle to Denmark?, search: bicycle Denmark, answer: 115 }
- { question: How long do customers have to return something?, search: return goods, answer: 45 }
- { question: What is the rent?, search: rent, answer: 2870 }
- question: How many orders were large enough for free delivery?
  search: free delivery
  uses: 140
  sql: SELECT count(*) FROM orders WHERE total > 140
- question: What are Ilse's repairs worth at her labour rate?
  search: Ilse labour rate
  uses: 68
  sql: SELECT 68 * sum(hours) FROM repairs WHERE mechanic = 'Ilse'
- question: How many euros of rebate does Okapi Trading owe us for 2025?
  search: Okapi rebate
  uses: 4
  sql: SELECT 0.04 * sum(cost) FROM stock_deliveries WHERE supplier = 'Okapi Trading'
- question: How many repairs did the apprentice do?
  search: apprentice
  uses: Yara
  sql: SELECT count(*) FROM repairs WHERE mechanic = 'Yara'
