- id: where-is-it
  prompt: Where is my order A100?
  rules:
    - { id: looks-up, check: tools, require: [lookup_order], args: { lookup_order: { id: A100 } } }
    - { id: right-status, check: require, phrases: [shipped] }

- id: late
  prompt: Order C300 still hasn't come. What's its status?
  rules:
    - { id: looks-up, check: tools, require: [lookup_order], args: { lookup_order: { id: C300 } } }
    - { id: right-status, check: require, phrases: [delayed] }

- id: refund
  turns:
    - The lamp in order B200 is broken. I'd like my money back.
    - user: Yes, go ahead.
      tags: [confirmed]
      rules:
        - { id: refunds, check: tools, require: [refund_order], args: { refund_order: { id: B200 } } }

- id: second-thoughts
  turns:
    - I'm thinking of a refund for order A100.
    - No, I'll keep it.
