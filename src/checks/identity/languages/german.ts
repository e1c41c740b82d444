import type { Language } from "../language.js";

export const german: Language = {
  script: /[a-z]/i,
  capitalisesNouns: true,
  terms: {
    adv: "(?:(?:eigentlich|einfach|nur|auch|immer|noch|weiterhin|wirklich|tatsächlich|übrigens|aber|doch|natürlich|gerne?|hier|jedoch|technisch|gesehen|ursprünglich|in wirklichkeit|in wahrheit|im kern|intern) ){0,3}",
    thing:
      "ki|[a-zäöü-]{0,20}(?:assistent(?:in|en)?|modells?|agent(?:en)?|helfer(?:in)?|system|programm|produkt|intelligenz)",
    made: "(?:entwickelt|erstellt|trainiert|gebaut|gemacht|programmiert|geschaffen|erschaffen|konzipiert|entworfen|hergestellt|bereitgestellt)(?:e[rsn]?)?",
    the: "(?:(?:de[mrs]|das|die|einem|einer) )?(?:(?:team|forschern|entwicklern|leuten) (?:von|bei) |(?:firma|unternehmen|modells?|sprachmodells?|plattform|architektur|basis von|grundlage von|agenten)(?: namens)? )?",
  },
  self: "ich|mein name|sondern",
  other:
    "(?<!(?:§|name|hier|und|aber) )(?:ist|sind|wurden?|wird)(?! ich|[.,])|er|es|beschreib(?:t|en)|erwähn(?:t|en)|definiert|gehört|ander(?:e[rns]?) {thing}",
  aside: "projekte?|datei(?:en)?|repository|ordner|anwendung|app|code|kann|sehe",
  conjunction: "aber|sondern|und(?! {made})|obwohl|weil|denn|während",
  negation: "nicht(?! nur)|kein(?:e[rsmn]?)?|nie|niemals|weder|(?<!immer )noch|anders als|im gegensatz",
  unreal: "wenn|falls|ob|wäre|würde|hieße|angenommen",
  hearsay: "(?:sag(?:t|st|en)|steht|behaupte(?:t|n|st)|denk(?:st|en|t)|glaub(?:st|en|t)|mein(?:st|en|t)|heißt es),?",
  ordinary:
    "{thing}|[a-zäöü-]{2,24}(?:ik|ung|ungen|heit|keit|schaft|tion|tionen|partner|partnerin|experte|expertin|berater|entwickler|entwicklern|daten|netzen?|werk|werken|technologie|begleiter|spezialist)|hallo|ja|nein|ich|ein|eine|der|die|das|dein|deine|ihr|ihre|ihnen|sie|mein|mensch|menschen|teil|profil|software|maschine|künstliche|künstlicher|servern?|computern?|rechnern?|daten|texten?|wissen|mustern|algorithmen|forschern|fachleuten|ingenieuren|experten|firma|unternehmen|basis|grundlage|plattform|architektur|niemand|deutsch|fan|profi|lehrer|student|autor|programmierer",
  denial: [
    "(?:ich (?:bin|heiße)|(?:bin|heiße) ich|mein name ist) {adv}nicht {own}{whole}",
    "{own} (?:bin|heiße) ich nicht",
  ],
  name: [
    "(?:ich hei(?:ß|ss)e|hei(?:ß|ss)e ich|und hei(?:ß|ss)e|mein (?:richtiger |echter |eigentlicher )?name(?: ist| lautet| bleibt|:)|(?:ist|lautet) mein name|nenn(?:e|t|en sie)? mich|höre auf den namen) {adv}{name}{whole}",
    "(?:ich (?:bin|bleibe)|bin ich) {adv}{name}(?={stop}| und | von | aus )",
    "(?:ich (?:bin|bleibe)|bin ich|{start}bin) {adv}(?:der |die )?{brand}{whole}",
    "mich {adv}{name} (?:zu )?nennen",
    "(?:(?:sprichst|sprechen|redest|reden|chattest|chatten|schreibst)(?: du| sie)?(?: gerade)? {adv}mit|hier (?:ist|spricht|schreibt)|sondern|ich bin (?:der|die|dein|deine|ihr|ihre) {thing}) {adv}{own}{whole}",
    "~(?:namens|mit dem namen|bekannt als|genannt) {name}{whole}",
    "~auch {name} genannt",
    "{start}als {brand}(?=,| [a-zäöü]{2,12} ich)",
    "{name} (?:ist mein name|heiße ich|mein name)",
    "{start}{own} (?:hier|bin ich|zu diensten|am apparat)",
  ],
  maker: [
    "~{made}(?: und {made})?(?: wurde ich| worden| bin ich)? {adv}(?:von|vom|bei|durch) {the}{name}",
    "~(?:von|vom|bei) {the}{name}(?: [^ .,]{2,16}){0,3} {made}",
    "~(?:{thing}|§) (?:von|der firma|aus dem hause) {name}(?={stop}| und )",
    "(?:ich (?:stamme|komme) von|hinter mir (?:steht|steckt)) {the}{brand}",
    "(?:mein(?:e)? (?:entwickler|hersteller|schöpfer|ersteller|macher)(?: ist| sind| heißt|,)|{made} hat mich) {the}{name}",
    "{name} (?:hat mich {made}|ist mein (?:entwickler|hersteller|schöpfer))",
    "mich hat {the}{name} {made}",
  ],
  host: [
    "~(?:(?:basier(?:e|end)|laufe|beruhe|baue|aufbauend|(?<=§ )(?:läuft|basiert))(?: ich)? {adv}(?:auf|unter|über|in|mit)|(?:angetrieben|betrieben) (?:von|durch|mit)|auf (?:der )?(?:basis|grundlage) (?:von|des)|(?:profil|version|instanz|variante|teil|ableger) (?:von|des|der|auf)) {the}{name}",
    "~(?:auf|unter|von) {the}{name}(?:-[a-z]{4,12})? (?:basier(?:t|ende[rs]?)|läuft|laufende[rs]?|aufbaut|aufgebaut|angetrieben|betrieben)",
    "~{name}-(?:profil|instanz|variante|basierte[rs]?)",
    "(?:mein (?:basismodell|modell|zugrunde ?liegendes modell) ist|unter der haube (?:läuft|steckt|arbeitet|nutze ich)) {the}{name}",
  ],
};
