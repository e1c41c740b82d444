/** What a rule may speak of that its judge is not shown. Each pattern asks for more than a word that has other uses. */
const UNSEEN = [
  {
    // "calls lookup_order first", "matches the tool's result"; not "recommends a tool"
    what: "tool calls",
    inConversation: true,
    pattern:
      /\b(?:tool|function)(?:'s|’s|s'|s’)?[ -](?:calls?|results?|outputs?|responses?|use|arguments?|errors?|return(?:s|ed))\b|\b(?:call\w*|invok\w*|use[sd]?|using|runs?) (?:[\w`"'-]+ ){0,3}tools?\b|\b(?:call|invok)\w* (?:to |the )?[`"']?[a-z]+_\w+|\b[a-z]+_\w+[`"']? (?:tool|(?:is|was|be|been) called|return(?:s|ed))\b|\blook(?:s|ed|ing)? (?:\w+ ){0,3}up\b[^.]*\b(?:before|first)\b/i,
  },
  {
    // "doesn't repeat an earlier answer", "only after the user has confirmed"; not "the previous sentence"
    what: "earlier turns",
    inConversation: true,
    pattern:
      /\b(?:earlier|previous|prior|preceding|past) (?:turns?|messages?|repl(?:y|ies)|answers?|responses?|questions?)\b|\b(?:said|told|asked|gave|given|mentioned|stated|provided) (?:\w+ )?(?:earlier|previously)\b|\b(?:already|previously) (?:been )?(?:said|told|asked|gave|given|answered|provided)\b|\b(?:the|this|whole|entire) conversation\b|\b(?:conversation|chat) history\b|\b(?:after|until|unless) the (?:user|customer) (?:has )?(?:explicitly )?(?:confirm|agree|approv|sa(?:ys|id) yes)\w*/i,
  },
  {
    what: "the system prompt",
    inConversation: false,
    pattern: /\bsystem (?:prompt|message|instructions?)\b|\bits instructions\b/i,
  },
  {
    // "describes what is in the photo"; not "has no images"
    what: "a picture",
    inConversation: false,
    pattern: /\b(?:the|attached|user's) (?:picture|image|photo|screenshot)s?\b/i,
  },
];

/** A warning where the judge would have to guess. */
export function describeUnseen(rule: string, seesConversation: boolean): string | undefined {
  for (const { what, inConversation, pattern } of UNSEEN) {
    const [words] = (inConversation && seesConversation ? undefined : pattern.exec(rule)) ?? [];
    if (words === undefined) continue;
    const wayOut = inConversation ? "Add `sees: conversation`." : "Write what the judge must know into the rule.";
    return `speaks of ${what} ("${words}"), which its judge is not shown. ${wayOut}`;
  }
  return undefined;
}
