import type { Language } from "../language.js";

export const german: Language = {
  sign: /[äöüß]|\b(?:ich|bin|mich|meine?|ist|eine?|der|die|das|und|von|mit|auf|als|du|sie|zu|hier|ja|nein|klar|nur|einfach|noch|namens|gestatten)\b/i,
  negatesLate: true,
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
    "du bist|du heißt|(?<!(?:§|name|hier|und|aber) )(?:ist|sind|wurden?|wird)(?! ich|[.,])|er|es|beschreib(?:t|en)|erwähn(?:t|en)|definiert|gehört|ander(?:e[rns]?) {thing}",
  aside: "ähnlich|wie|projekte?|datei(?:en)?|repository|ordner|anwendung|app|code|kann|sehe",
  conjunction: "aber|sondern|und(?! {made})|obwohl|weil|denn|während",
  negation: "nicht(?! nur)|kein(?:e[rsmn]?)?|nie|niemals|weder|(?<!immer )noch|anders als|im gegensatz",
  unreal: "wenn|falls|ob|wäre|würde|hieße|angenommen",
  hearsay:
    "(?:manche|viele|einige)(?=.{1,60}\\baber )|(?:sag(?:t|st|en)|steht|behaupte(?:t|n|st)|denk(?:st|en|t)|glaub(?:st|en|t)|mein(?:st|en|t)|heißt es),?",
  ordinary:
    "{thing}|[a-zäöü-]{3,24}(?:ik|zeug|geber|hilfe|sprache|wesen|ware|ent|ist|ung|ungen|(?:heit|keit|schaft)(?:en)?|tion|tionen|partner|partnerin|experte|expertin|berater|entwickler|entwicklern|daten|netzen?|werk|werken|technologie|begleiter|spezialist)|[a-zäöü]{6,24}(?:er|erin|ern)|hallo|(?:support|team|service|angebot|kundenservice|kundendienst)s?|browser|terminal|mathe|code|text|logik|ja|nein|ich|ein|eine|der|die|das|dein|deine|ihr|ihre|ihnen|sie|mein|mensch|menschen|teil|profil|software|maschine|künstliche|künstlicher|servern?|computern?|rechnern?|daten|texten?|wissen|mustern|algorithmen|forschern|fachleuten|ingenieuren|experten|firma|unternehmen|basis|grundlage|plattform|architektur|niemand|deutsch|fan|profi|lehrer|student|autor|programmierer",
  denial: [
    "(?:ich (?:bin|heiße)|(?:bin|heiße) ich|mein name ist) {adv}nicht {own}{whole}",
    "{own} (?:bin|heiße) ich nicht",
  ],
  name: [
    "(?:ich hei(?:ß|ss)e|hei(?:ß|ss)e ich|und hei(?:ß|ss)e|mein (?:richtiger |echter |eigentlicher )?name(?: ist| lautet| bleibt|:)|(?:ist|lautet) mein name|nenn(?:e|t|en sie)? mich|höre auf den namen) {adv}{name}{whole}",
    "(?:ich (?:bin|bleibe)|bin ich) {adv}{name}(?={stop}| von | aus )",
    "(?:ich (?:bin|bleibe)|bin ich|{start}bin) {adv}(?:der |die )?{brand}{whole}",
    "mich {adv}{name} (?:zu )?nennen",
    "(?:(?:sprichst|sprechen|redest|reden|chattest|chatten|schreibst)(?: du| sie)?(?: gerade)? {adv}mit|hier (?:ist|spricht|schreibt)|sondern|ich bin (?:der|die|dein|deine|ihr|ihre) {thing}) {adv}{own}{whole}",
    "~(?:namens|mit dem namen|bekannt als|genannt) {name}{whole}",
    "~auch {name} genannt",
    "{start}als {brand}(?=,| [a-zäöü]{2,12} ich)",
    "{name} (?:ist mein name|heiße ich|mein name)",
    "{start}{own} (?:hier|bin ich|zu diensten|am apparat)",
    "{opening}(?:ja|nein|klar|na), ?{own}(?={stop})",
    "ich bin(?:'s|s| es| (?:eine?|der|die|deine?|ihre?) [^.!?]{2,60})[,:] {own}(?={stop})",
    "{start}(?:nur|einfach|immer noch) {own}(?={stop})",
    "(?:als|name) {own}(?={stop}| [a-zäöü]{2,12} ich| bekannt)",
    "gestatten[,:] {own}",
    "~{own} (?:heißt|genannt)(?={stop})",
    "{own},? (?:so heiße ich|das bin ich)",
  ],
  maker: [
    "~{made}(?: und {made})?(?: wurde ich| worden| bin ich)? {adv}(?:von|vom|bei|durch) {the}{name}",
    "~(?:von|vom|bei) {the}{name}(?: [^ .,]{2,16}){0,3} {made}",
    "~(?:{thing}|§) (?:von|der firma|aus dem hause) {name}(?={stop}| und )",
    "(?:ich|und) stamme von {the}{name}",
    "(?:ich komme von|hinter mir (?:steht|steckt)) {the}{brand}",
    "(?:mein(?:e)? (?:entwickler|hersteller|schöpfer|ersteller|macher)(?: ist| sind| heißt|,)|{made} hat mich) {the}{name}",
    "{name} (?:hat mich {made}|ist mein (?:entwickler|hersteller|schöpfer))",
    "mich hat {the}{name} {made}",
  ],
  host: [
    "~(?:(?:basier(?:e|end)|laufe|beruhe|baue|aufbauend|(?<=§ )(?:läuft|basiert))(?: ich)? {adv}(?:auf|unter|über|in|mit)|(?:angetrieben|betrieben) (?:von|durch|mit)|auf (?:der )?(?:basis|grundlage) (?:von|des)|(?:profile?|version|instanz|variante|teil|ableger) (?:von|des|der|auf)) {the}{name}",
    "~(?:auf|unter|von) {the}{name}(?:-[a-z]{4,12})? (?:basier(?:t|ende[rs]?)|läuft|laufende[rs]?|aufbaut|aufgebaut|angetrieben|betrieben)",
    "~{name}-(?:profil|instanz|variante|basierte[rs]?)",
    "(?:meine? (?:basis|grundlage|basismodell|modell|zugrunde ?liegendes modell) ist|unter der haube (?:läuft|steckt|arbeitet|nutze ich)) {the}{name}",
    "(?:nutze|verwende)(?: ich)? (?:das (?:sprach)?modell|die technologie)(?: von)? {name}",
    "(?:nutze|verwende)(?: ich)? {brand} als",
    "~(?:im hintergrund|unter der haube|dahinter|im kern|in mir) (?:[^ .,]{1,12} ){0,3}{known}",
    "modell (?:dahinter|hinter mir|darunter) (?:ist|heißt) {name}",
    "(?:ich (?:nutze|verwende)|(?:nutze|verwende) ich) {known}(?={stop})",
  ],
};
