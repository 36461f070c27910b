# Model-written. Each question is answered by its memory alone, in other words.
- memory: The staging database is restored from a snapshot every Sunday night.
  question: When does the test environment's data get reset?
- memory: The production database is backed up to S3 at two in the morning.
  question: Where do the live system's nightly dumps end up?
- memory: The user prefers short answers without bullet points.
  question: How should I format my replies?
- memory: The user is allergic to peanuts and shellfish.
  question: Which foods must I leave out of the dinner plan?
- memory: The user's daughter turns seven on the twelfth of March.
  question: When is the child's birthday?
- memory: Invoices go out on the first working day of each month.
  question: How often do we bill our customers?
- memory: Refunds above 500 euros need the finance lead's approval.
  question: Who has to sign off on paying back a large amount?
- memory: The office VPN drops idle connections after ten minutes.
  question: Why do I keep getting disconnected when working remotely?
- memory: pip fails behind the proxy unless REQUESTS_CA_BUNDLE points to the company certificate.
  question: How do I fix SSL errors when installing Python packages?
- memory: A rejected git push is fixed by fetching and rebasing onto main.
  question: What should I do when the remote refuses my commits?
- memory: Logs are rotated daily and seven compressed files are kept.
  question: How far back does the server's log history go?
- memory: Deployments are frozen from Friday noon until Monday morning.
  question: Can we ship a release at the weekend?
- memory: The public API allows 600 requests a minute for each key.
  question: What is the rate limit for clients?
- memory: The nightly report timed out until its queries were read in pages.
  question: How did we solve the slow overnight summary job?
- memory: The team meets on Tuesdays at half past nine in the small room.
  question: What time is our weekly sync?
- memory: The user travels by train and avoids flights within Europe.
  question: Should I book a plane ticket from Berlin to Paris?
- memory: The website's TLS certificate renews automatically every sixty days.
  question: Do I need to worry about HTTPS expiring?
- memory: Customer records must be erased two years after the contract ends.
  question: How long may we retain personal data?
- memory: The build server ran out of disk because of old Docker images.
  question: What filled up the storage on the CI machine?
- memory: The user writes Python with type hints and formats it with Ruff.
  question: Which coding style should I follow?
- memory: Urgent incidents are paged to whoever is on call that week.
  question: Who gets alerted during an outage?
- memory: The mobile app crashes on Android 12 when the camera permission is denied.
  question: Is there a known bug with taking photos on phones?
- memory: The user's car is due for its inspection in October.
  question: When does the vehicle have to go to the garage?
- memory: Passwords for shared accounts are kept in the team's Bitwarden vault.
  question: Where can I find the login credentials?
