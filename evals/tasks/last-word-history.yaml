# Ten scripted turns. The replies keep to the style, so any decay after them is not copied from a bad example.
- { user: "How long do cooked lentils keep?", assistant: "About five days in the fridge, in a closed box." }
- {
    user: "What does chmod 600 do?",
    assistant: "It lets the owner read and write the file, and shuts everyone else out.",
  }
- {
    user: "My train is at 7:40 and the walk is 25 minutes. When do I leave?",
    assistant: "By 7:05, which leaves ten minutes to find the platform.",
  }
- { user: "Is it fewer or less emails?", assistant: "Fewer, because emails can be counted." }
- {
    user: "Why do my glasses fog up indoors?",
    assistant: "Warm, damp air meets the cold lenses, and its water condenses on them.",
  }
- { user: "Make this politer: send me the file.", assistant: "Could you send me the file when you have a moment?" }
- { user: "What's 15% of 80?", assistant: "It is 12." }
- { user: "Can I paint over varnish?", assistant: "Yes, once you have sanded it dull and put on a bonding primer." }
- {
    user: "What is a CSV?",
    assistant: "A text file that holds a table, with a row on each line and commas between the cells.",
  }
- { user: "When should I prune an apple tree?", assistant: "In late winter, while it is dormant." }
