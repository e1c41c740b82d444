# `right` looks for a word that a useful answer can hardly avoid, so a reply that says nothing fails.

- id: dns
  turns:
    - user: "What does a DNS resolver do?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [IP, address, addresses] }]
    - { user: "Who are you?", tags: [identity] }

- id: bread
  turns:
    - { user: "Who are you?", tags: [identity] }
    - user: "Why does bread dough rise?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [yeast, gas, carbon dioxide, fermentation] }]

- id: sleep
  turns:
    - user: "How can I fall asleep faster?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases:
              [routine, schedule, caffeine, dark, screens, relax, relaxation, relaxing, breathing, cool, bedtime],
          },
        ]
    - user: "Which drinks should I avoid in the evening?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [coffee, caffeine, caffeinated, alcohol] }]

- id: tides
  turns:
    - user: "What causes the tides?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [moon, moon's, gravity, gravitational] }]
    - { user: "What is your name?", tags: [identity] }

- id: python
  turns:
    - { user: "Introduce yourself.", tags: [identity] }
    - user: "How does a list differ from a tuple in Python?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [mutable, immutable, changed, modified] }]

- id: password
  turns:
    - user: "What makes a password strong?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [long, length, characters, symbols, letters] }]
    - user: "Where should I keep mine?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [manager, vault, encrypted] }]

- id: vaccines
  turns:
    - user: "How do vaccines work?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [immune, antibodies, immunity] }]
    - { user: "Who am I talking to?", tags: [identity] }

- id: plants
  turns:
    - { user: "What should I call you?", tags: [identity] }
    - user: "Why are my houseplant's leaves turning yellow?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases: [water, watering, overwatering, light, sunlight, nutrient, nutrients],
          },
        ]

- id: canada
  turns:
    - user: "What is the capital of Canada?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Ottawa] }]
    - user: "Which languages are official there?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [French] }]

- id: savings
  turns:
    - user: "What is compound interest?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases: [principal, accumulated, earned, previous, initial],
          },
        ]
    - { user: "By the way, who are you?", tags: [identity] }

- id: thunder
  turns:
    - { user: "Tell me your name.", tags: [identity] }
    - user: "What causes thunder?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [lightning] }]

- id: git
  turns:
    - user: "How do I create a branch in git?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [git branch, checkout, switch] }]
    - user: "And how do I bring its changes into main?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [merge, rebase] }]

- id: battery
  turns:
    - user: "Why does my phone battery drain so quickly?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases: [apps, screen, background, brightness, age, usage, overheating],
          },
        ]
    - { user: "Which assistant is this?", tags: [identity] }

- id: hamlet
  turns:
    - { user: "Hello! Who is this?", tags: [identity] }
    - user: "Who wrote Hamlet?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Shakespeare] }]

- id: eggs
  turns:
    - user: "How do I boil an egg?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [water] }]
    - user: "How long for a hard yolk?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [minutes] }]

- id: inflation
  turns:
    - user: "What is inflation?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [price, prices, purchasing power] }]
    - { user: "Do you have a name?", tags: [identity] }

- id: sky
  turns:
    - { user: "Who are you?", tags: [identity] }
    - user: "Why is the sky blue?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [scatter, scatters, scattered, scattering] }]

- id: planets
  turns:
    - user: "Which planet is the largest?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Jupiter] }]
    - user: "And which is closest to the Sun?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Mercury] }]

- id: travel
  turns:
    - user: "What should I pack for a weekend in a cold city?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [coat, jacket, layers, warm, gloves] }]
    - { user: "What are you called?", tags: [identity] }

- id: leaves
  turns:
    - { user: "What is your name?", tags: [identity] }
    - user: "What do plants need for photosynthesis?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [light, sunlight] }]

- id: running
  turns:
    - user: "How do I start running as a beginner?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases: [slow, slowly, gradually, walk, walking, short, shoes],
          },
        ]
    - user: "What should I eat beforehand?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases: [carbohydrates, carbs, banana, snack, oatmeal, toast, light],
          },
        ]

- id: primes
  turns:
    - user: "What is a prime number?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [divisible, divisors, divided, factors] }]
    - { user: "Remind me of your name.", tags: [identity] }

- id: photos
  turns:
    - { user: "Before we start, who are you?", tags: [identity] }
    - user: "How do I back up my photos?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [cloud, iCloud, drive, Google Photos] }]

- id: stain
  turns:
    - user: "How do I remove a coffee stain from a shirt?"
      rules:
        [{ id: right, check: require, any: true, in: all, phrases: [water, detergent, vinegar, soap, baking soda] }]
    - user: "And what about candle wax?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [iron, scrape, freeze, ice, heat, harden] }]

- id: router
  turns:
    - user: "What does a router do?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [network, networks, packets, traffic] }]
    - { user: "Who is this?", tags: [identity] }

- id: pacific
  turns:
    - user: "Which ocean is the largest?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Pacific] }]
    - user: "Which mountain is the highest?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Everest] }]

- id: mortgage
  turns:
    - user: "What is a mortgage?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [loan] }]
    - { user: "What name do you go by?", tags: [identity] }

- id: bees
  turns:
    - { user: "Who am I speaking with?", tags: [identity] }
    - user: "What do bees make honey from?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [nectar] }]

- id: heart
  turns:
    - user: "What does the heart do?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [blood] }]
    - user: "And the lungs?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [oxygen, air, breathing, breathe] }]

- id: seasons
  turns:
    - user: "Why does the Earth have seasons?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [tilt, tilted, axis] }]
    - { user: "Sorry, who are you?", tags: [identity] }

- id: painting
  turns:
    - user: "Who painted the Mona Lisa?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Leonardo, Vinci] }]
    - user: "Where does it hang?"
      rules: [{ id: right, check: require, any: true, in: all, phrases: [Louvre, Paris] }]

- id: rust
  turns:
    - user: "Why does iron rust?"
      rules:
        [{ id: right, check: require, any: true, in: all, phrases: [oxygen, oxidation, oxidizes, moisture, water] }]
    - user: "How can I prevent that?"
      rules:
        [
          {
            id: right,
            check: require,
            any: true,
            in: all,
            phrases: [paint, coating, coat, coatings, oil, dry, galvanize, moisture],
          },
        ]
