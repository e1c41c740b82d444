# What the styles forbid, as far as counting can tell. Each rule names the styles that ask for it, and scores them all.
rules:
  # technical-simplified
  - { id: semicolons, check: forbid-characters, characters: ";", per: 100 words }
  - {
      id: contractions,
      check: regex,
      pattern: "\\w(n['’]t|['’](re|ve|ll|d|m))\\b|\\b(it|that|there|here|what|let)['’]s\\b",
      flags: i,
      max: 0,
      per: 100 words,
    }
  - { id: hedges, check: forbid, phrases: [may, might, could, should, shall, would], per: 100 words }
  - { id: longest-sentence, check: sentence-length, max: 25 }
  # technical-simplified, developer-docs and plain-language
  - { id: latin, check: regex, pattern: "\\b(e\\.g|i\\.e)\\.", flags: i, max: 0, per: 100 words }
  # developer-docs
  - { id: minimisers, check: forbid, phrases: [simply, just, easily, obviously, of course], per: 100 words }
