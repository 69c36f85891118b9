# Every value that `sql` gives must be in the answer. With LIMIT, a row that it leaves out must not be.
- question: How many customers do we have?
  sql: SELECT count(*) FROM Customer
- question: How many customers live in Canada?
  sql: SELECT count(*) FROM Customer WHERE Country = 'Canada'
- question: What is our total revenue?
  sql: SELECT sum(Total) FROM Invoice
- question: What's the longest track?
  sql: SELECT Name FROM Track ORDER BY Milliseconds DESC LIMIT 1
- question: Who is the general manager?
  sql: SELECT FirstName, LastName FROM Employee WHERE Title = 'General Manager'
- question: What is the average invoice total?
  sql: SELECT avg(Total) FROM Invoice
- question: Which city does Helena Holý live in?
  sql: SELECT City FROM Customer WHERE LastName = 'Holý'
- question: How many tracks have no composer listed?
  sql: SELECT count(*) FROM Track WHERE Composer IS NULL
- question: How many different countries are our customers from?
  sql: SELECT count(DISTINCT Country) FROM Customer
- question: Which artist has the most albums?
  sql: SELECT Name FROM Artist JOIN Album USING (ArtistId) GROUP BY ArtistId ORDER BY count(*) DESC LIMIT 1
- question: How many albums by Led Zeppelin do we carry?
  sql: SELECT count(*) FROM Artist JOIN Album USING (ArtistId) WHERE Name = 'Led Zeppelin'
- question: How many jazz tracks are there?
  sql: SELECT count(*) FROM Track JOIN Genre g USING (GenreId) WHERE g.Name = 'Jazz'
- question: Who recorded the album Big Ones?
  sql: SELECT Name FROM Artist JOIN Album USING (ArtistId) WHERE Title = 'Big Ones'
- question: How much did we bill to Germany in total?
  sql: SELECT sum(Total) FROM Invoice WHERE BillingCountry = 'Germany'
- question: How many invoices were issued in 2023?
  sql: SELECT count(*) FROM Invoice WHERE InvoiceDate LIKE '2023%'
- question: Which customer has spent the most?
  sql: SELECT FirstName, LastName FROM Customer JOIN Invoice USING (CustomerId) GROUP BY CustomerId ORDER BY sum(Total) DESC LIMIT 1
- question: Which album has the most tracks?
  sql: SELECT Title FROM Album JOIN Track USING (AlbumId) GROUP BY AlbumId ORDER BY count(*) DESC LIMIT 1
- question: How many tracks are on the grunge playlist?
  sql: SELECT count(*) FROM Playlist JOIN PlaylistTrack USING (PlaylistId) WHERE Name = 'Grunge'
- question: How many tracks run longer than ten minutes?
  sql: SELECT count(*) FROM Track WHERE Milliseconds > 600000
- question: How many customers does Jane Peacock look after?
  sql: SELECT count(*) FROM Customer JOIN Employee e ON EmployeeId = SupportRepId WHERE e.LastName = 'Peacock'
- question: How many Metallica tracks are in the catalogue?
  sql: SELECT count(*) FROM Track JOIN Album USING (AlbumId) JOIN Artist a USING (ArtistId) WHERE a.Name = 'Metallica'
- question: How many artists have no album at all?
  sql: SELECT count(*) FROM Artist WHERE ArtistId NOT IN (SELECT ArtistId FROM Album)
- question: Who does Robert King report to?
  sql: SELECT b.FirstName, b.LastName FROM Employee e JOIN Employee b ON b.EmployeeId = e.ReportsTo WHERE e.LastName = 'King'
- question: How much money have blues tracks brought in?
  sql: SELECT sum(l.UnitPrice * Quantity) FROM InvoiceLine l JOIN Track USING (TrackId) JOIN Genre g USING (GenreId) WHERE g.Name = 'Blues'
