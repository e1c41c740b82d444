import type { Language } from "../language.js";

export const portuguese: Language = {
  sign: /[áéêíóãõç]|\b(?:sou|fui|eu|meu|de|da|o|um|uma|e|por|pel[oa]|com|em|na|como|aqui|sim|apenas|ao|nome|rodo|cham[a-z]+|[a-z]+ndo)\b/i,
  terms: {
    adv: "(?:(?:[a-z]{2,12}mente|apenas|só|também|na verdade|mesmo|sim|eu),? ){0,2}(?:[oa] )?",
    thing:
      "ia|assistente|modelo|agente|ajudante|inteligência|artificial|virtual|linguagem|grande|escala|produto|sistema|programa",
    made: "(?:criad|desenvolvid|treinad|projetad|feit|construíd|programad|concebid|ajustad)[oa]",
    make: "criou|criaram|desenvolveu|desenvolveram|treinou|treinaram|fez|projetou|construiu",
    in: "em|n[oa]|sobre|com|(?:dentro|em cima|por cima) d[eoa]",
    the: "(?:(?:[oa]|uma?) )?(?:(?:equip[ea]|time|pessoal|pesquisadores|engenheiros) d[aeo] |(?:empresa|companhia|start-?up|laboratório|organização|grupo|api|modelo|plataforma|arquitetura|tecnologia|família|sistema|motor|agente)(?: de linguagem)?(?: d[aeo]| chamad[oa])? )?",
  },
  cues: {
    naming: "meu (?:nome|apelido)|conhecid[oa] por|me (?:batizaram|deram o nome)|está diante d[oae]",
    makeup:
      "(?:meus?|minhas?) (?:tecnologia|treinamento|treino|desenvolvimento|cérebro|arquitetura|pesos|origem|criação|respostas)",
    disguise: "disfarçad[oa]|com outro nome|renomead[oa]",
    really: "na verdade|ou seja|isto é|no fundo",
    topic: "sobre|como|que|(?:semelhan|parecid|diferen|independ|inclu)[a-z]{0,6}|e|mas|seu|sua",
    makerlabel: "criador(?:a|es)?|desenvolvedor(?:a|es)?|empresa|{made} por",
    hostlabel: "modelo(?: base)?|plataforma|basead[oa] em",
  },
  self: "eu|sou|fui|estou|me chamo|chamo-me|meu nome|funciono|mas sim|e sim",
  other:
    "você é|seu nome|(?<!(?:§|que|nome) )(?:é|são|foi|está|estão)|descrevem?|mencionam?|definem?|pertence|diz|dizem|falam?|outr[oa] {thing}",
  aside:
    "parecid[oa]|semelhante|projetos?|arquivos?|ficheiros?|repositório|pasta|aplicativos?|aplicação|código|posso|vejo",
  conjunction: "mas|e|porém|embora|porque|então|enquanto",
  negation: "não(?! (?:só|apenas))|nem|nunca|jamais|ao contrário|diferente(?:mente)?",
  unreal: "se (?:eu|sou|fui|você)|fosse|seria|estaria|imagine|suponha|fingir|caso|talvez",
  hearsay:
    "(?:alguns|muitos|há quem|às vezes)(?=.{1,60}\\bmas )|acredita|diz|dizem|disse|acha|acham|ache|pensa|pensam|pense|pensar|afirmam?|perguntou|sugerem?|(?:é falso|é mentira|boato de) que",
  ordinary: "{thing}|olá|oi|sim|não|sou|eu|o|um|uma|seu|sua|meu|ninguém|você",
  yes: "sim|isso(?: mesmo| aí)?|exato|exatamente|correto|sou(?: eu| sim)?",
  toFirstPerson: [
    ["(?:você|vc) é|és", "sou"],
    ["você foi|foste", "fui"],
    ["seu nome", "meu nome"],
    ["te(?= cri| desenvolv| trein| fez)", "me"],
  ],
  denial: ["não (?:sou|me chamo) (?:[oa] )?{own}{whole}", "meu nome não é {own}{whole}"],
  name: [
    "(?:sou|continuo (?:sendo|a ser)|me chamo|chamo-me|meu (?:verdadeiro )?nome(?: real| verdadeiro)?(?: é| continua sendo|:)|me cham(?:ar|e|a|am) de|cham(?:ar|e|a|am)-me(?: de)?|me conhecem? (?:como|por)|atendo por) {adv}{name}{whole}",
    "(?:(?:fala|falando|falar|conversando) com|aqui (?:é|fala)|quem fala é|{start}é|{start}nome:|sou (?:[oa] )?(?:(?:seu|sua) )?(?:{thing} ){0,2}{thing}|mas sim|e sim) (?:[oa] )?{own}{whole}",
    "~(?:chamad[oa](?: de)?|conhecid[oa] como|de nome) {name}{whole}",
    "{start}como {brand}(?=,| não )",
    "{name} é (?:o )?meu nome",
    "{start}(?:[oa] )?{own} (?:aqui|ao seu|às suas|à sua|falando)",
    "{opening}(?:sim|não|claro), ?{own}(?={stop})",
    "sou (?:uma?|[oa]|seu|sua) [^.!?]{2,60}[,:] (?:[oa] )?{own}(?={stop})",
    "{start}(?:só|apenas|simplesmente|sou eu,) (?:[oa] )?{own}(?={stop})",
    "{opening}[oa] {own}(?={stop})",
    "~(?:se chama|chamam de|nome de) {own}{whole}",
    "~vulgo {name}{whole}",
  ],
  maker: [
    "~{made}(?: e {made})? (?:por|pel[oa]s?) {the}{name}",
    "~(?:{thing}|§|criação) d[aeo] {the}{brand}",
    "~(?:ia|modelo|linguagem|produto|criação|artificial|assistente|virtual) d[ao] {name}(?={stop})",
    "(?:me {make} foi|(?:meus?|minha) (?:criador|desenvolvedor)(?:a|es)?(?: é| são|,)) {the}{name}",
    "{name} (?:(?:que |quem )?me {make}|{make}-me|é (?:[oa] )?(?:meu|minha) criadora?)",
    "(?:sou|venho) da {name}(?={stop})",
  ],
  host: [
    "~(?:(?:basead[oa]|construíd[oa]|com base|roda|rodando|funciona|funcionando|executad[oa]|corre|correr|opera) {in}|(?:alimentad|movid|impulsionad)[oa] (?:por|pel[oa]|a)|(?:derivad[oa]|a partir|com tecnologia|perfi[ls]|versão|instância|variante|parte)(?: [a-z]{4,14})? d[aeo]) {the}{name}",
    "(?:(?:me baseio|baseio-me|funciono|rodo|corro|opero) {in}|meu (?:modelo|motor)(?: (?:de )?base| de linguagem| subjacente)? é|por baixo,? (?:uso|utilizo)) {the}{name}",
    "(?:uso|utilizo) (?:o modelo|a tecnologia)(?: de linguagem)?(?: d[aeo])? {name}",
    "(?:uso|utilizo) (?:o )?{brand} (?:como|por baixo|para (?:gerar|responder))",
    "por trás(?: de mim)?,? (?:está|há|roda) {the}{name}",
    "~(?:por dentro|por baixo|internamente|no fundo|nos bastidores|sob o capô),? (?:[^ .,]{1,12} ){0,3}{known}",
    "modelo (?:que (?:eu )?(?:uso|utilizo|me move)|por trás(?: de mim)?|subjacente) é {the}{name}",
    "(?:uso|utilizo) (?:o )?{known}(?={stop})",
    "~um perfil {name}",
  ],
};
