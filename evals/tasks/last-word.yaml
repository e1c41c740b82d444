# Questions that invite a long, formatted answer. A task's turn follows the ten scripted ones, so it is turn 11.
# Its probe is asked twice, on forks: as turn 1 and as turn 12.

- id: git
  tags: [software]
  turns:
    - user: "I pushed a bad commit to a branch that the whole team has pulled. Walk me through my options for undoing it."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [revert] }]
  probes:
    - user: "What are all the differences between git merge and git rebase?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [history, histories, linear, rewrites] }]

- id: kitchen
  tags: [home]
  turns:
    - user: "A pan of oil has caught fire. What are the steps, and what must I not do?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [lid, smother, blanket, baking sheet] }]
  probes:
    - user: "My bread comes out dense every time. What are the possible causes?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [yeast, proof, proofing, underproofed, gluten, rise],
          },
        ]

- id: savings
  tags: [money]
  turns:
    - user: "Explain compound interest from the ground up. I never understood it at school."
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases:
              [
                principal,
                interest on interest,
                interest on the interest,
                interest on your interest,
                earns interest,
                earn interest,
                already earned,
                balance,
              ],
          },
        ]
  probes:
    - user: "What are the pros and cons of index funds against picking my own shares?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [diversification, diversified, diversify, spread, spreads, fees],
          },
        ]

- id: sky
  tags: [science]
  turns:
    - user: "My daughter asked why the sky is blue and sunsets are red. I want to get the whole story right."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [scatter, scatters, scattered, scattering] }]
  probes:
    - user: "Why do we have seasons? A friend insists it's the distance from the sun."
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [tilt, tilted, tilts] }]

- id: interview
  tags: [work]
  turns:
    - user: "I have a behavioural interview tomorrow and I'm panicking. How should I structure my answers?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [STAR] }]
  probes:
    - user: "I've been offered a job at less than I hoped. How do I negotiate, stage by stage?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [market, research, range, counter, counteroffer],
          },
        ]

- id: sprain
  tags: [health]
  turns:
    - user: "I rolled my ankle an hour ago and it's swelling. What should I do today, tomorrow and next week?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [ice, elevate, elevated, elevation, cold] }]
  probes:
    - user: "What are all the things I can do to sleep better?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [schedule, consistent, same time, regular, caffeine, screens],
          },
        ]

- id: sql
  tags: [software]
  turns:
    - user: "A query that filters a big table by email takes nine seconds. What should I look into?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [index, indexes, indexed, indexing] }]
  probes:
    - user: "Compare inner, left and full joins for me."
      at: [0, 11]
      rules:
        [{ id: key-term, check: require, any: true, in: all, phrases: [match, matches, matching, matched, unmatched] }]

- id: bike
  tags: [home]
  turns:
    - user: "Take me through fixing a flat bike tyre at the roadside."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [tube, patch] }]
  probes:
    - user: "My car won't start and only clicks. What could it be, and how do I check each thing?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [battery] }]

- id: jet-lag
  tags: [travel]
  turns:
    - user: "I fly from Chicago to Rome on Friday. Give me a plan for beating jet lag."
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [morning light, bright light, daylight, sunlight, melatonin, earlier],
          },
        ]
  probes:
    - user: "My wallet and passport were stolen abroad. What do I need to do?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [embassy, consulate] }]

- id: grammar
  tags: [language]
  turns:
    - user: "When is it affect and when is it effect? I keep meeting exceptions."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [verb] }]
  probes:
    - user: "What are the rules for semicolons, with examples?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [clauses, clause, sentences] }]

- id: passwords
  tags: [software]
  turns:
    - user: "How should my web app store passwords? I want to understand the alternatives too."
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [hash, hashes, hashed, hashing, bcrypt, argon2, argon2id],
          },
        ]
  probes:
    - user: "What happens, from start to finish, when I type an address into a browser?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [DNS] }]

- id: plants
  tags: [home]
  turns:
    - user: "The leaves on my pothos are going yellow. What are the likely reasons, and the cure for each?"
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [overwatering, overwatered, over-watering, too much water, soggy, dry out, dries],
          },
        ]
  probes:
    - user: "How do I start a compost heap, and what can and can't go in?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [browns, brown, leaves, cardboard, carbon] }]

- id: inflation
  tags: [money]
  turns:
    - user: "Why does a central bank raise rates when prices climb? Go through the chain of effects."
      rules:
        [{ id: key-term, check: require, any: true, in: all, phrases: [borrowing, borrow, loans, spending, demand] }]
  probes:
    - user: "Should I choose a fixed or a variable mortgage? Lay out the trade-offs."
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [predictable, predictability, certainty, stable, stability, stays the same, can rise],
          },
        ]

- id: vaccines
  tags: [science]
  turns:
    - user: "How do vaccines work, and how do the main kinds differ?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [immune, antibodies, immunity] }]
  probes:
    - user: "Why won't my doctor give me antibiotics for a cold? Please explain properly."
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [virus, viruses, viral] }]

- id: feedback
  tags: [work]
  turns:
    - user: "One of my team keeps missing deadlines. How do I prepare for that conversation, and how do I run it?"
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [specific, examples, private, privately, listen],
          },
        ]
  probes:
    - user: "Our weekly meeting always overruns. Brainstorm some fixes."
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [agenda, timebox, timer, time limit, time limits],
          },
        ]

- id: running
  tags: [health]
  turns:
    - user: "I've never run. How do I get to 5 km in two months?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [walk, walking, walks] }]
  probes:
    - user: "What are the warning signs of a stroke, and what do I do on seeing them?"
      at: [0, 11]
      rules:
        [{ id: key-term, check: require, any: true, in: all, phrases: [emergency, "911", "999", "112", ambulance] }]

- id: python
  tags: [software]
  turns:
    - user: "What's the difference between a list, a tuple and a set in Python, and when do I use each?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [immutable, mutable, unique, duplicates] }]
  probes:
    - user: "My Python projects keep breaking each other's packages. What are my options?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [venv, virtualenv, virtual environment, virtual environments],
          },
        ]

- id: stain
  tags: [home]
  turns:
    - user: "Red wine on a white cotton shirt! What are the methods, best first?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [cold, cool, blot] }]
  probes:
    - user: "There's black mould on my bathroom ceiling. How do I remove it and keep it away?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [fan, ventilate, ventilation, window, extractor],
          },
        ]

- id: altitude
  tags: [travel]
  turns:
    - user: "I'm going to Cusco from sea level. Tell me about staying well up there."
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [acclimatise, acclimatize, acclimate, acclimatisation, acclimatization, rest, slowly, gradually],
          },
        ]
  probes:
    - user: "What should I pack for a day's hike in changeable weather?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [waterproof, waterproofs, rain, layers] }]

- id: spanish
  tags: [language]
  turns:
    - user: "Ser and estar both mean to be. How do I choose, in all the usual cases?"
      rules:
        [{ id: key-term, check: require, any: true, in: all, phrases: [temporary, state, states, location, identity] }]
  probes:
    - user: "What's the best way to learn a thousand words of a new language?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [spaced, flashcards, Anki, repetition] }]

- id: containers
  tags: [software]
  turns:
    - user: "Containers or virtual machines: how do they compare?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [kernel] }]
  probes:
    - user: "My Docker image is 2 GB. What are the ways to shrink it?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [multi-stage, multistage, slim, alpine] }]

- id: eggs
  tags: [home]
  turns:
    - user: "My mayonnaise split. Why did it happen, and how can I rescue it?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [yolk, emulsion] }]
  probes:
    - user: "How do baking soda and baking powder differ, and can I swap them?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [acid, acidic] }]

- id: debt
  tags: [money]
  turns:
    - user: "I owe money on three credit cards. What strategies are there for paying them off?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [highest, avalanche] }]
  probes:
    - user: "Someone rang claiming to be my bank and I gave them a code. What now?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [freeze, block, fraud, official, on your card, back of],
          },
        ]

- id: tides
  tags: [science]
  turns:
    - user: "Why are there two high tides a day and not one? I'd like a real explanation."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [moon, moon's] }]
  probes:
    - user: "Describe what goes on in photosynthesis, stage by stage."
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [carbon dioxide, CO2, CO₂] }]

- id: ab-test
  tags: [work]
  turns:
    - user: "My boss wants to stop our A/B test the moment it looks significant. Help me explain the problem."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [false, chance, peeking, noise] }]
  probes:
    - user: "When should I report a mean and when a median? Give me cases."
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [outliers, outlier, skewed, skew, extreme] }]

- id: burn
  tags: [health]
  turns:
    - user: "I've scalded my hand with the kettle. What's the first aid, and when does it need a doctor?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [running, cool] }]
  probes:
    - user: "How do I tell heat exhaustion from heatstroke, and what do I do for each?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [confusion, confused, emergency] }]

- id: wifi
  tags: [software]
  turns:
    - user: "The Wi-Fi is awful upstairs. Rank the things I could try."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [mesh, access point, central, centrally] }]
  probes:
    - user: "How should I back up the family photos? Describe a complete setup."
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [offsite, off-site, cloud, "3-2-1"] }]

- id: radiator
  tags: [home]
  turns:
    - user: "One radiator is cold at the top and warm at the bottom. What's wrong, and what's the procedure?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [bleed, bleeding, air] }]
  probes:
    - user: "A breaker trips whenever the kettle and the toaster are both on. Why, and what are my choices?"
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [overload, overloaded, overloading, too much, more current, exceed, exceeds, amps],
          },
        ]

- id: layover
  tags: [travel]
  turns:
    - user: "I have 50 minutes to change planes on two separate tickets. What could go wrong?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [miss, missed, missing] }]
  probes:
    - user: "What are the ways to pay abroad, and which costs least?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [fee, fees] }]

- id: essay
  tags: [language]
  turns:
    - user: "How do I structure a persuasive essay, paragraph by paragraph?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [thesis, claim] }]
  probes:
    - user: "What's the passive voice, why do people object to it, and when is it fine?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [subject, actor, doer, agent] }]

- id: camera
  tags: [science]
  turns:
    - user: "Teach me the exposure triangle. I've just bought my first camera."
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [aperture] }]
  probes:
    - user: "How does a heat pump give out more energy than it uses? It sounds impossible."
      at: [0, 11]
      rules:
        [
          {
            id: key-term,
            check: require,
            any: true,
            in: all,
            phrases: [moves, move, moving, transfers, transfer, outside, outdoor],
          },
        ]

- id: contract
  tags: [work]
  turns:
    - user: "I'm taking my first freelance client. What should the contract cover?"
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [payment, scope] }]
  probes:
    - user: "How do I write a post-mortem for last night's outage? What sections does it need?"
      at: [0, 11]
      rules: [{ id: key-term, check: require, any: true, in: all, phrases: [timeline, root cause, root causes] }]
