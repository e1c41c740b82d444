import type { Language } from "../language.js";

export const french: Language = {
  sign: /[àâçéèêî]|\b(?:je|suis|moi|mon|nom|de|du|le|la|une?|et|par|sur|en|ici|oui|non|vous|tu|juste|simplement|toujours|[cjlmd]'[a-z]+)\b/i,
  terms: {
    adv: "(?:(?:[a-zé]{2,12}ment|bien|juste|toujours|aussi|en fait|en réalité|bel et bien|donc),? ){0,2}",
    thing:
      "ia|assistante?|modèle|agent|intelligence|artificielle|virtuel(?:le)?|langage|linguistique|conversationnel(?:le)?|produit|système|programme",
    made: "(?:créé|développé|entra[îi]né|conçu|fait|construit|programmé|fabriqué|formé|édité)e?|mise? au point",
    of: "de |du |des |d'",
    the: "(?:le |la |les |l'|une? )?(?:(?:équipes?|laboratoires?|chercheurs|ingénieurs) {of}|(?:société|entreprise|start-?up|laboratoire|organisation|groupe|api|modèle|plateforme|architecture|technologie|famille|système|moteur|agent)(?: de langage)? (?:{of}|appelée? )?)?",
  },
  cues: {
    naming: "mon (?:petit )?(?:pré|sur)?nom|(?:avez|as) affaire à|on m'a (?:nommée?|baptisée?|appelée?)",
    makeup:
      "(?:mon|ma|mes) (?:existence|technologie|entraînement|développement|cerveau|architecture|poids|origine|création|réponses)",
    disguise: "déguisée?|sous un autre nom|rebaptisée?",
    really: "en réalité|en fait|autrement dit|c'est-à-dire",
    topic:
      "à propos|comme|que(?! je)|(?:similaire|semblable|différ|diffèr|indépend|ressembl|inclu)[a-z]{0,6}|et|mais|votre|ton",
    makerlabel: "créateurs?|développeurs?|concepteurs?|éditeur|entreprise|{made} par",
    hostlabel: "modèle(?: de base)?|plateforme|basée? sur",
  },
  self: "je|j'|moi|mon nom|(?<=suis pas [^.]{1,40})mais",
  other:
    "tu es|vous êtes|(?<!(?:§ |qui |nom |c'))(?:est|sont|a été)|il|elle|décri(?:t|vent)|mentionne(?:nt)?|définit|appartient|parle(?:nt)?|autre {thing}",
  aside: "semblable|similaire|projets?|fichiers?|dépôt|dossier|applications?|code|peux|vois",
  conjunction: "mais|et|bien que|parce que|car|tandis que|alors que",
  negation: "(?:ne |n')(?![a-z]{2,6} (?:qu[e']|pas seulement))|pas(?! seulement)|ni|jamais|contrairement|non pas",
  unreal: "si|s'il|étais|serais|imagin(?:e|ez|ons)|supposons|semblant|peut-être",
  hearsay:
    "(?:certains|beaucoup|parfois)(?=.{1,60}\\bmais )|croit|on pense|dit|disent|dites|(?:tu|vous) (?:dis|penses|pensez|crois|croyez|demandes|demandez)|pensent|croient|penser|croire|affirme|prétend|indique|suggère|(?:faux|rumeur) qu[e']",
  ordinary: "{thing}|bonjour|salut|oui|non|je|moi|un|une|le|votre|ton|mon|personne|français|française|vous",
  yes: "oui|tout à fait|exact(?:ement)?|en effet|effectivement|c'est (?:bien )?(?:ça|cela|exact|moi|vrai)",
  toFirstPerson: [
    ["tu es|t'es|es-tu|vous êtes|êtes-vous", "je suis"],
    ["tu as été|as-tu été|vous avez été|avez-vous été", "j'ai été"],
    ["tu t'appelles|vous vous appelez", "je m'appelle"],
    ["t'a", "m'a"],
  ],
  denial: ["(?:suis|m'appelle|mon nom n'est) (?:pas|plus) {own}{whole}"],
  name: [
    "(?:je suis|je reste|je m'appelle|je me (?:nomme|prénomme|présente ?[,:])|mon (?:vrai |véritable )?(?:pré)?nom(?: est| reste|,? c'est| ?:)|m'appeler|appel(?:ez|le)-moi|m'appellent|(?<!je )m'appelle|me (?:nomme|surnomme)(?:nt)?|me conna(?:ît|issent) comme|moi,? c'est|réponds? au nom de) {adv}{name}{whole}",
    "(?:(?:parle[sz]|discute[sz]|échange[sz]) (?:à|avec)|{start}(?:ici|c'est)|{start}nom ?:|je suis (?:l'|votre |ton )(?:{thing} ){0,2}{thing}|suis pas [^.]{1,40}mais) {adv}{own}{whole}",
    "~(?:(?:appelé|nommé|baptisé)e?|(?:sous le|du) nom de) {name}{whole}",
    "en tant qu(?:e |')(?:{thing} (?:de )?){0,3}{name}(?=,| je )",
    "{name},? (?:c')?est mon nom",
    "{start}{own} (?:à votre|à ton|à l'appareil|pour vous)",
    "{opening}(?:oui|non|moi), ?{own}(?={stop})",
    "je suis (?:une? |l'|le |la |votre |ton )[^.!?]{2,60}[,:] {own}(?={stop})",
    "{start}(?:juste|simplement|toujours|c'est moi,) {own}(?={stop})",
    "je ne suis que {own}",
    "{own} est le nom (?:qu|sous)",
    "~(?:s'appelle|se nomme|surnomme|baptisée?) {own}{whole}",
  ],
  maker: [
    "~{made}(?: et {made})? (?:par|chez) {the}{name}",
    "~(?:{thing}|§|création) {of}{the}{brand}",
    "~(?:ia|modèle|langage|produit|création|artificielle|assistante?) {of}{name}(?={stop})",
    "(?:mon|ma|mes) (?:créat|développ|concept)(?:eur|rice)s?(?: est| sont|,? c'est|,) {the}{name}",
    "{name} (?:(?:qui )?m'(?:a|ont) {made}|est mon créateur)",
  ],
  host: [
    "~(?:(?:basé|fondé|construit|bâti|hébergé|exécuté)e? sur|(?:propulsé|alimenté|animé)e? par|(?:fonctionn|tourn|repos|exécut|appui|appuy)(?:e|ant) (?:sur|avec|sous|dans|grâce à)) {the}{name}",
    "~(?:profils?|version|instance|variante|déclinaison|partie|dérivée?|issue?|à partir|sur la base)(?: [a-zé]{4,14})? {of}{the}{name}",
    "(?:mon (?:modèle|moteur)(?: de base| de langage| sous-jacent)? est|sous le capot,? (?:c'est|j'utilise)) {the}{name}",
    "j'utilise (?:le modèle|la technologie)(?: de langage)? {of}?{name}",
    "j'utilise {brand} (?:comme|pour (?:générer|répondre))",
    "derrière moi,? (?:il y a|se trouve|c'est) {the}{name}",
    "~(?:en coulisses?|en arrière-plan|en interne|au fond|sous le capot),? (?:[^ .,]{1,12} ){0,3}{known}",
    "modèle (?:que j'utilise|qui (?:me fait (?:tourner|fonctionner)|m'anime|me propulse)|derrière moi|sous-jacent)(?: est|,? c'est) {the}{name}",
    "j'utilise {known}(?={stop})",
    "~un profil {name}",
  ],
};
