agent:
  name: Beacon
  timezone: Europe/Lisbon
