- question: How many tickets are there in total?
  sql: SELECT count(*) FROM ticket
- question: How many tickets are on hold?
  sql: SELECT count(*) FROM ticket WHERE status = 'ON_HOLD'
- question: Which company has the most seats?
  sql: SELECT company FROM account ORDER BY seats DESC LIMIT 1
- question: What's our average ticket rating?
  sql: SELECT avg(rating) FROM ticket
- question: Where is the security team based?
  sql: SELECT office FROM team WHERE title = 'Security'
- question: How many accounts are on the Enterprise plan?
  sql: SELECT count(*) FROM account WHERE plan = 'enterprise'
- question: Who has the highest hourly rate?
  sql: SELECT first_name, last_name FROM staff_member ORDER BY hourly_rate DESC LIMIT 1
- question: How many tickets have nobody assigned?
  sql: SELECT count(*) FROM ticket WHERE assignee_id IS NULL
- question: How many seats does Cobalt Labs have?
  sql: SELECT seats FROM account WHERE company = 'Cobalt Labs'
- question: How many of our accounts are in Germany?
  sql: SELECT count(*) FROM account WHERE country_code = 'DE'
- question: How many urgent tickets came in by phone?
  sql: SELECT count(*) FROM ticket WHERE priority = 'urgent' AND channel = 'phone'
- question: Which channel is used the least?
  sql: SELECT channel FROM ticket GROUP BY channel ORDER BY count(*) LIMIT 1
- question: How many tickets were opened in 2025?
  sql: SELECT count(*) FROM ticket WHERE opened_at LIKE '2025%'
- question: Which company has raised the most tickets?
  sql: SELECT company FROM account JOIN ticket USING (account_id) GROUP BY account_id ORDER BY count(*) DESC LIMIT 1
- question: How many people work in the Platform team?
  sql: SELECT count(*) FROM staff_member JOIN team USING (team_id) WHERE title = 'Platform'
- question: How many tickets has Birch Foods raised?
  sql: SELECT count(*) FROM ticket JOIN account USING (account_id) WHERE company = 'Birch Foods'
- question: Who has logged the most time?
  sql: SELECT first_name, last_name FROM staff_member JOIN time_entry USING (staff_id) GROUP BY staff_id ORDER BY sum(minutes) DESC LIMIT 1
- question: How many seats do the business plan accounts have between them?
  sql: SELECT sum(seats) FROM account WHERE plan = 'business'
- question: How many tickets are assigned to Kira Costa?
  sql: SELECT count(*) FROM ticket JOIN staff_member ON staff_id = assignee_id WHERE first_name = 'Kira' AND last_name = 'Costa'
- question: How many hours have been logged altogether?
  sql: SELECT sum(minutes) / 60.0 FROM time_entry
- question: How many minutes were spent on high priority tickets?
  sql: SELECT sum(minutes) FROM time_entry JOIN ticket USING (ticket_id) WHERE priority = 'high'
- question: Which team has closed the most tickets?
  sql: SELECT title FROM team JOIN staff_member USING (team_id) JOIN ticket ON assignee_id = staff_id WHERE status = 'CLOSED' GROUP BY team_id ORDER BY count(*) DESC LIMIT 1
- question: How many tickets have no time logged against them?
  sql: SELECT count(*) FROM ticket WHERE ticket_id NOT IN (SELECT ticket_id FROM time_entry)
- question: How many tickets were opened in December 2024?
  sql: SELECT count(*) FROM ticket WHERE opened_at LIKE '2024-12%'
