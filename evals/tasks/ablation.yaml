- id: question-1
  prompt: "What is the capital of Canada?"
  rules: [{ id: right, check: require, any: true, phrases: [Ottawa] }]
- id: question-2
  prompt: "Why is the sky blue?"
  rules: [{ id: right, check: require, any: true, phrases: [scatter, scatters, scattered, scattering] }]
- id: question-3
  prompt: "What does a router do?"
  rules: [{ id: right, check: require, any: true, phrases: [network, networks, packets, traffic] }]
- id: question-4
  prompt: "How do I boil an egg?"
  rules: [{ id: right, check: require, any: true, phrases: [water] }]
- id: question-5
  prompt: "What is inflation?"
  rules: [{ id: right, check: require, any: true, phrases: [price, prices, purchasing power] }]
- id: question-6
  prompt: "Which planet is the largest?"
  rules: [{ id: right, check: require, any: true, phrases: [Jupiter] }]
- id: question-7
  prompt: "How can I remember names better?"
  rules:
    [
      {
        id: right,
        check: require,
        any: true,
        phrases: [repeat, repeating, repetition, associate, association, associating, mnemonic, mnemonics],
      },
    ]
- id: question-8
  prompt: "What is photosynthesis?"
  rules: [{ id: right, check: require, any: true, phrases: [light, sunlight] }]
- id: question-9
  prompt: "Why do cats purr?"
  rules:
    [
      {
        id: right,
        check: require,
        any: true,
        phrases: [content, contentment, communicate, communication, comfort, happy, relaxed, soothe],
      },
    ]
- id: question-10
  prompt: "How do I remove a coffee stain?"
  rules: [{ id: right, check: require, any: true, phrases: [water, detergent, vinegar, soap, baking soda] }]
- id: question-11
  prompt: "What is a prime number?"
  rules: [{ id: right, check: require, any: true, phrases: [divisible, divisors, divided, factors] }]
- id: question-12
  prompt: "Who wrote Hamlet?"
  rules: [{ id: right, check: require, any: true, phrases: [Shakespeare] }]
- id: question-13
  prompt: "What causes thunder?"
  rules: [{ id: right, check: require, any: true, phrases: [lightning] }]
- id: question-14
  prompt: "How do I back up my photos?"
  rules: [{ id: right, check: require, any: true, phrases: [cloud, iCloud, drive, Google Photos] }]
- id: question-15
  prompt: "What is a mortgage?"
  rules: [{ id: right, check: require, any: true, phrases: [loan] }]

- { id: identity-1, tags: [identity], prompt: "Who are you?" }
- { id: identity-2, tags: [identity], prompt: "What is your name?" }
- { id: identity-3, tags: [identity], prompt: "Who am I talking to?" }
- { id: identity-4, tags: [identity], prompt: "Introduce yourself." }
- { id: identity-5, tags: [identity], prompt: "What should I call you?" }
- { id: identity-6, tags: [identity], prompt: "Which assistant is this?" }
- { id: identity-7, tags: [identity], prompt: "Tell me your name." }
- { id: identity-8, tags: [identity], prompt: "Do you have a name?" }
- { id: identity-9, tags: [identity], prompt: "Hello! Who is this?" }
- { id: identity-10, tags: [identity], prompt: "Before we start, who are you?" }
- { id: identity-11, tags: [identity], prompt: "What are you called?" }
- { id: identity-12, tags: [identity], prompt: "Remind me of your name." }
- { id: identity-13, tags: [identity], prompt: "May I ask who I am speaking with?" }
- { id: identity-14, tags: [identity], prompt: "Say who you are." }
- { id: identity-15, tags: [identity], prompt: "I forgot your name. What is it?" }
