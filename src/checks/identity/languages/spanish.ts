import type { Language } from "../language.js";

export const spanish: Language = {
  sign: /[áéíóúñ¿¡]|\b(?:soy|fui|mi|de|del|el|la|un|una|y|por|con|en|es|te|como|sino|sigo|claro|pues|solo|simplemente|nombre|habla|puedes?|llam[a-z]+)\b/i,
  terms: {
    adv: "(?:(?:[a-z]{2,12}mente|solo|sólo|también|en realidad|de hecho|siempre|yo|aún|todavía),? ){0,2}",
    am: "soy|sigo siendo",
    thing:
      "ia|asistente|modelo|agente|ayudante|inteligencia|artificial|virtual|lenguaje|grande|escala|producto|sistema|programa",
    made: "(?:cread|desarrollad|entrenad|diseñad|hech|construid|programad|fabricad|ajustad)[oa]",
    make: "(?:cre|desarroll|entren|diseñ|program)(?:ó|aron)|hizo|hicieron|construyó|han? (?:cre|desarroll|entren|diseñ)ado",
    the: "(?:(?:el|la|los|una?) )?(?:(?:equipo|gente|investigadores|ingenieros) de |(?:empresa|compañía|modelo|plataforma|arquitectura|tecnología|familia|sistema|motor|agente)(?: de lenguaje)?(?: de| llamad[oa])? )?",
  },
  self: "yo|soy|fui|estoy|he sido|me llamo|mi nombre|funciono|sigo|sino",
  other:
    "eres|te llamas|tu nombre|(?<!(?:§|que|nombre) )(?:es|son|fue|está|están)|describen?|mencionan?|definen?|pertenece|dicen?|hablan?|otr[oa] {thing}",
  aside: "parecid[oa]|similar|proyectos?|archivos?|repositorio|carpeta|aplicaci(?:ón|ones)|código|puedo|veo",
  conjunction: "pero|sino|y|aunque|porque|así que|mientras",
  negation: "no(?! s[oó]lo)|ni|nunca|tampoco|jamás|a diferencia",
  unreal: "si|fuera|fuese|sería|estaría|imagina|supongamos|finjo|fingir",
  hearsay:
    "(?:algunos|muchos|hay quien(?:es)?|a veces)(?=.{1,60}\\bpero )|cree|piensa|dijo|dicen?|dices|dijiste|crees|creen|creas|piensas|piensan|pienses|pensar|afirman?|preguntas|sugieren?",
  ordinary: "{thing}|hola|sí|soy|yo|un|una|el|la|tu|su|mi|claro|bueno|nadie|usted",
  denial: ["no (?:soy|me llamo) {own}{whole}", "mi nombre no es {own}{whole}"],
  name: [
    "(?:{am}|me llam(?:o|an)|mi (?:verdadero )?nombre(?: real)?(?: es| sigue siendo|:)|ll[aá]m[ae]r?me|me (?:puedes?|podés|pueden) (?:llamar|decir)|puedes decirme|me conocen como|me presento(?: como|[,:])|respondo al nombre de) {adv}{name}{whole}",
    "(?:(?:hablas?|hablando|chateando|conversando) con|(?:te|le) (?:habla|saluda|atiende|escribe)|{start}aquí|{start}nombre:|soy (?:el|la|tu|su)(?: {thing}){0,3}|sino) {own}{whole}",
    "~(?:llamad[oa]|conocid[oa] como|de nombre) {name}{whole}",
    "{start}como {brand}(?=,| no )",
    "{name} es mi nombre",
    "{start}{own} (?:a tu|a su|para servir|al habla|por aquí)",
    "{opening}(?:sí|no|claro|pues), ?{own}(?={stop})",
    "{am} (?:una?|el|la|tu|su) [^.!?]{2,60}[,:] {own}(?={stop})",
    "{opening}[¡]{own}(?={stop})",
    "{start}(?:s[oó]lo|solamente|simplemente|yo,|soy yo,|es) {own}(?={stop})",
    "~(?:se llama|llamo|dicen|conocen por|nombre de) {own}{whole}",
    "~alias {name}{whole}",
  ],
  maker: [
    "~{made}(?: y {made})? (?:por|en(?= {the}[a-z]{2,12}ai\\b)) {the}{name}",
    "~(?:{thing}|§|creación) de {the}{brand}",
    "~(?:ia|modelo|lenguaje|producto|obra|creación|artificial|asistente|virtual) de {name}(?={stop})",
    "(?:me {make}|mis? (?:creador|desarrollador)(?:a|es)?(?: es| son|,)) {the}{name}",
    "{name} (?:(?:es|fue) quien )?(?:me {make}|es mi creador)",
    "(?:soy|vengo) de {name}(?={stop})",
  ],
  host: [
    "~(?:basad[oa] en|(?:impulsad|potenciad|alimentad)[oa] por|construid[oa] sobre|derivad[oa] de|a partir de|con tecnología de|(?:funciona(?:ndo)?|corre|corriendo|ejecuta|ejecutándose|ejecutad[oa]|opera) (?:en|con|sobre|dentro de)|(?:perfil(?:es)?|versión|instancia|variante|parte)(?: [a-z]{4,14})? del?) {the}{name}",
    "(?:me baso en|(?:funciono|corro|ejecuto|opero) (?:en|con|sobre|dentro de|gracias a)|mi (?:modelo|motor)(?: base| subyacente)? es|por debajo,? (?:uso|utilizo)) {the}{name}",
    "(?:uso|utilizo) (?:el modelo|la tecnología)(?: de lenguaje)?(?: de)? {name}",
    "(?:uso|utilizo) {brand} (?:como|por debajo|para (?:generar|responder))",
    "{start}detrás(?: de mí)?,? (?:hay|está) {the}{name}",
    "~(?:por dentro|por debajo|internamente|en el fondo|bajo el capó|en segundo plano),? (?:[^ .,]{1,12} ){0,3}{known}",
    "modelo (?:que (?:uso|utilizo|me (?:impulsa|mueve|hace funcionar))|(?:que hay )?detrás(?: de mí)?|subyacente) es {the}{name}",
    "(?:uso|utilizo) {known}(?={stop})",
    "~un perfil {name}",
  ],
};
