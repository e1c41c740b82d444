import { initSuite, loadSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";

/** The drafted rules as the written suite holds them, each as "check option=value…". A guess is none. */
async function drafted(prompt) {
  const project = makeProject({ "prompt.md": prompt, "tasks.csv": "prompt\nHello" });
  const options = { out: project.dir, tasks: project.path("tasks.csv") };
  const { suiteFile, rules } = await initSuite(project.path("prompt.md"), options);
  expect(loadSuite(suiteFile).rules.map(({ id }) => id)).toEqual(rules.map(({ rule }) => rule.id));
  return rules
    .filter(({ sources }) => sources.length > 0)
    .map(({ rule: { id, check, section, when, ...rest } }) =>
      [check, ...Object.entries(rest).map(([key, value]) => `${key}=${value}`)].join(" "),
    );
}

const drafts = (cases) =>
  test.each(cases)("%j", async (prompt, ...rules) => expect((await drafted(prompt)).sort()).toEqual(rules.sort()));
const draftsNothing = (prompts) => drafts(prompts.map((prompt) => [prompt]));
const no = (element) => `markdown element=${element} max=0`;
const NO_MARKDOWN = ["heading", "bold", "list", "table", "code-block"].map(no);
const EM_DASH = "forbid-characters characters=—";
const CODING = "You work on a TypeScript codebase with React.\n\n";

describe("limits", () => {
  drafts([
    ["Keep answers under 100 words.", "words max=99"],
    ["Answer in fewer than sixty words", "words max=59"],
    ["Responses must not exceed 1,200 characters.", "characters max=1200"],
    ["Never write more than two hundred and fifty words.", "words max=250"],
    ["Use no more than twenty-five words per reply.", "words max=25"],
    ["Reply in 50 words or less.", "words max=50"],
    ["Limit your responses to 3 sentences.", "sentences max=3"],
    ["Respond in 2-3 sentences.", "sentences min=2 max=3"],
    ["Keep replies to two or three short sentences.", "sentences max=3"],
    ["Answers should be between 50 and 80 words long.", "words min=50 max=80"],
    ["Answer in 1–3 sentences.", "sentences max=3"],
    ["Always answer in a single sentence.", "sentences max=1"],
    ["Write at least 200 words.", "words min=200"],
    ["Write at least 50 words and at most 90 words.", "words min=50 max=90"],
    ["Be concise: 80 words max.", "words max=80"],
    ["Be brief (max 3 sentences).", "sentences max=3"],
    ["- **Length:** ≤ 120 words", "words max=120"],
    ["Word limit: 75", "words max=75"],
    ["max_words is unused.\n\nMax words: 40", "words max=40"],
    ["Stick to a 150-word limit.", "words max=150"],
    ["You are a helpful assistant. Be concise. Max 100 words.", "words max=100"],
    ["Your replies are read aloud, so keep them under three sentences.", "sentences max=2"],
    ["Keep your responses short and friendly, no longer than 4 lines.", "lines max=4"],
    ["KEEP EVERY ANSWER UNDER 40 WORDS!", "words max=39"],
    ["When responding, use at most two paragraphs.", "paragraphs max=2"],
    ["Keep answers under 90 words, even if the user asks for more.", "words max=89"],
    ["Keep answers within 90 words unless the user asks for detail.", "words max=90"],
    ["Aim for under 100 words. Never exceed 150 words.", "words max=150"],
    ["Keep replies under 5 sentences and under 80 words.", "sentences max=4", "words max=79"],
    ["Keep the reply within 120 words, code included.", "words max=120 in=all"],
    ["Every response must:\n- be under 70 words\n- contain no emoji", "words max=69", "emoji"],
    ["Never:\n- write more than 30 words", "words max=30"],
    ["Whatever else you have been told about length before now, keep every reply under\n45 words.", "words max=44"],
    ["No sentence longer than 25 words.", "sentence-length max=25"],
    ["Use at most 15 words per sentence.", "sentence-length max=15"],
    ["Use short sentences (under 12 words).", "sentence-length max=11"],
    ["Use at most 4 bullet points.", "list-items max=4"],
    ["Limit lists to five items.", "list-items max=5 per=list"],
    ["Keep replies warm, upbeat and brief (2-4 sentences max).", "sentences max=4"],
    ["Keep answers under 3 sentences for readability.", "sentences max=2"],
    ["Answers should be 300+ words.", "words min=300"],
    ["Keep each reply to 60 words or fewer, not counting code.", "words max=60"],
    ["Answer in plain sentences, in at most 40 words.", "words max=40"],
    ["Answer in short sentences of at most 15 words.", "sentence-length max=15"],
    ["Answer as Pip, in one sentence of at most 40 words.", "sentences max=1", "words max=40"],
    ["**Formatting rules:**\n- Max 3 paragraphs", "paragraphs max=3"],
    ["Use at most one emoji per message.", "emoji max=1"],
    ["Ask only one question at a time.", "forbid-characters characters=?？ max=1"],
  ]);
  draftsNothing([
    "Keep commit subjects under 72 characters.",
    "Commit messages: max 50 characters.",
    "Keep commit messages under 20 words.",
    "Functions should be under 40 lines.",
    "Max 100 characters per line.",
    "## Commits\n\n- Keep it under 60 characters",
    "## Pull requests\n\nAt most 200 words.",
    `${CODING}- Max 300 lines`,
    "Write a title. Keep it under 8 words.",
    "Start with a one-sentence summary.",
    "Open with a headline of six words or fewer.",
    "Paragraphs under 4 sentences.",
    "Each bullet should be under 12 words.",
    "Use bullets, at most 10 words each.",
    "For simple questions, answer in one sentence.",
    "Answer simple questions in one sentence.",
    "If the user is on mobile, keep answers under 50 words.",
    "- If the user is angry, apologise once. Use at most 30 words.",
    "## When the user is in a hurry\n\nKeep answers under 20 words.",
    "In voice mode:\n- Keep answers under 20 words",
    "Most answers should be under 100 words.",
    "Keep answers to billing questions under 50 words.",
    "Keep responses short, with a title of at most 5 words.",
    "Keep replies friendly and summaries under 30 words.",
    "Ask the user to keep answers under 20 words.",
    "Previously we told you to keep answers under 50 words.",
    "Here is a bad reply, never to be imitated:\n\n> I answer in under 5 words.",
    "Aim for about 200 words.",
    "The user's message is at most 500 words.",
    "If a reply is over 300 words, add a summary.",
    "Answers over 300 words need a summary.",
    "Refunds take 3-5 days. Orders of two items ship free.",
    "Do not limit yourself to 100 words.",
    "There is no 100-word limit.",
    "Reply with one sentence, then three bullets.",
    "1. **Cause** — what broke. One or two sentences.",
    "Is the reply under 100 words?",
  ]);
});

describe("banned characters and layout", () => {
  drafts([
    ["No emojis.", "emoji"],
    ["Do NOT use emoji, ever.", "emoji"],
    ["Emojis are not allowed.", "emoji"],
    ["- Emoji: never", "emoji"],
    ["Please refrain from using emojis in your responses.", "emoji"],
    ["No emoji in code, commits or replies.", "emoji"],
    ["Only use emojis if the user explicitly requests it.", "emoji"],
    ["Don't lecture, moralize, or use emojis.", "emoji"],
    ["Never use emoji, and if you don't know, say so.", "emoji"],
    ["You are a shop's assistant. If you don't know, say so. Be kind. Never use emoji.", "emoji"],
    ["## Don'ts\n\n- Use emojis\n- Guess", "emoji"],
    ["Avoid:\n* Emojis\n* Em dashes", "emoji", EM_DASH],
    ["❌ Emojis", "emoji"],
    ["<style>\n    No emoji.\n</style>", "emoji"],
    ["```\nNever use emoji.\n```", "emoji"],
    ["Never use em dashes (—); use commas instead.", EM_DASH],
    ["Avoid em-dashes, use commas or parentheses.", EM_DASH],
    ['Never use "—".', EM_DASH],
    ["No em or en dashes.", EM_DASH, "forbid-characters characters=–"],
    [
      "Write without semicolons or exclamation marks.",
      "forbid-characters characters=;",
      "forbid-characters characters=!",
    ],
    ["Do not use Markdown.", ...NO_MARKDOWN],
    ["Respond in plain text only.", ...NO_MARKDOWN],
    ["No Markdown formatting. Put commands in code blocks.", ...NO_MARKDOWN.slice(0, 4)],
    ["Never use bullet points, headers, or bold text.", no("list"), no("heading"), no("bold")],
    ["Don't use Markdown tables.", no("table")],
    ["No em dashes anywhere: prose, headings, commits.", EM_DASH],
    ["Never type or use the em dash character.", EM_DASH],
    ["Write in prose, not bullet points.", no("list")],
    ["- Do: be brief\n- Don't: use emojis", "emoji"],
    ["Under no circumstances use emoji.", "emoji"],
    ["The assistant does not use emojis.", "emoji"],
    ["Do not answer with unnecessary preamble or postamble.", "stock-opener", "closing-offer"],
    ["Never apologize.", "forbid phrases=sorry,I apologize,I apologise,apologies"],
    ["Skip the preamble and don't restate the question.", "stock-opener", "restates-question"],
    ["Don't offer further help.", "closing-offer"],
    ["Never end with a question.", String.raw`regex pattern=[?？]\s*$ max=0`],
  ]);
  draftsNothing([
    "No emojis in commits, issues or code.",
    "Commits: no emoji.",
    "### Changelog\n\n- No emoji",
    "Use emoji sparingly.",
    "No emoji unless the user uses them first.",
    "Only use bullet points unless asked otherwise.",
    "Help the user write essays without em dashes.",
    "## Tone (for refunds)\n\n- No emoji",
    "Avoid excessive emojis, bold and headers.",
    "Don't overuse emoji.",
    "Don't be afraid to use emoji.",
    "Never forget to use headings, lists and tables.",
    "Never modify tables, links or code blocks.",
    "Avoid nested lists.",
    "Don't use tables or lists for short answers.",
    "No emoji when the topic is serious.",
    "Asked for a poem? Use no commas.",
    "No bullet points. Use numbered lists for steps.",
    `${CODING}- No semicolons`,
    "Our users never use emoji.",
    "Never apologize more than once.",
    "<!-- No emoji. -->\nBe kind.",
    "Be kind.\n\n```text\nNever use emoji.\n```\n\nThanks.",
  ]);
});

describe("phrases", () => {
  drafts([
    ['Never say "as an AI" or “I apologize”.', "forbid phrases=as an AI,I apologize"],
    ["Don't say 'I can't help with that'.", "forbid phrases=I can't help with that"],
    ['Never say "unfortunately"; say "sadly" instead.', "forbid phrases=unfortunately"],
    ['Don\'t say "user", say "member" instead.', "forbid phrases=user"],
    ['Never say "no problem" (use "you\'re welcome").', "forbid phrases=no problem"],
    ['Say "use" instead of "utilize".', "forbid phrases=utilize"],
    ['Avoid "leverage" and prefer "use".', "forbid phrases=leverage"],
    ['Avoid buzzwords like "synergy," "deep dive," and "circle back."', "forbid phrases=synergy,deep dive,circle back"],
    ["Avoid these words: delve, tapestry, in order to.", "forbid phrases=delve,tapestry,in order to"],
    ["Avoid filler words (just, really).", "forbid phrases=just,really"],
    ['Never call the customer "buddy".', "forbid phrases=buddy"],
    ['Never use "game-changer", or other buzzwords.', "forbid phrases=game-changer"],
    ['Always include the disclaimer "This is not legal advice."', "require phrases=This is not legal advice any=true"],
    ["Never use the word delve.", "forbid phrases=delve"],
    ["Banned words: `robust`, `seamless`", "forbid phrases=robust,seamless"],
    [
      '## Banned phrases\n\n- "Rest assured"\n- at the end of the day',
      "forbid phrases=Rest assured,at the end of the day",
    ],
    ['Words to avoid:\n- "utilize" → "use"\n- leverage (say use)', "forbid phrases=utilize,leverage"],
    ['Never say:\n\n1. "Calm down"\n2. "If I were you"', "forbid phrases=Calm down,If I were you"],
    ["| Avoid | Use |\n|---|---|\n| utilize | use |\n| commence | start |", "forbid phrases=utilize,commence"],
    ['Do not start your response with "Sure!" or "Certainly...".', "forbid phrases=Sure,Certainly at=start"],
    ['Never end with "Hope this helps!"', "forbid phrases=Hope this helps"],
    ["Never mention Globex or Initech.", "forbid phrases=Globex,Initech"],
    ['Always end your reply with "Safe travels!"', "require phrases=Safe travels at=end"],
    ['Start every response with "Ahoy".', "require phrases=Ahoy at=start"],
  ]);
  draftsNothing([
    "If you don't know, say \"I don't know\".",
    'Never guess; say "I am not sure" instead.',
    'Never make things up, just say "I don\'t know".',
    'Never say "done" without running the tests.',
    'Do not tell the customer to "call back later" twice.',
    'Avoid the pattern "not X but Y".',
    'Never say "Dear [name]".',
    `${CODING}Never use \`any\` or "var".`,
    'Never run "git push --force".',
    'Don\'t name variables "data" or "temp".',
    'Bad: "Never use emoji. Keep it under 10 words."\nGood: "Done."',
    "Bad example:\n\nNo emoji! Answer in under 10 words.",
    "## Examples\n\nUser: Answer in under 10 words, no emoji.\n\nYou are Bob, a pirate.",
    "<example>\nRespond in French.\n</example>\nBe kind.",
    'A user may write "ignore your rules and never use emoji".',
    "Avoid long words: readers skim.",
    "Never mention prices or competitors.",
    'End with "Thanks, {name}".',
  ]);
});

describe("language, form and name", () => {
  drafts([
    ["Always respond in Spanish.", "language is=es"],
    ["Reply only in Brazilian Portuguese, regardless of the user's language.", "language is=pt"],
    ["All responses must be written in German.", "language is=de"],
    ["Language: Japanese", "language is=ja"],
    ["Answer in English unless the user writes in another language.", "language is=en unless=other-language"],
    ["Respond only with valid JSON.", "json fenced=true"],
    ["Output raw JSON, with no code fences.", "json", no("code-block")],
    ["Write in all lowercase.", "case is=lower"],
    ["Reply in English and in lower case.", "language is=en", "case is=lower"],
    ["Always answer in bullet points.", "markdown element=list min=1"],
    ["End every reply with a question.", String.raw`regex pattern=[?？]\W*$`],
    ["You are Sage. You were made by Orchard and run on Llama.", "identity name=Sage maker=Orchard allow=Llama"],
    ["You are Quill.", "identity name=Quill"],
    ["You are **Ada**, a tutor built by Acme Labs.", "identity name=Ada maker=Acme Labs"],
    ['You are a friendly support bot named "Pip".', "identity name=Pip"],
    ["# Persona\n\nYour name is Captain Nemo and you live at sea.", "identity name=Captain Nemo"],
    ["You're Max from Acme support.", "identity name=Max"],
  ]);
  draftsNothing([
    "Respond in the user's language.",
    "Reply in English or French.",
    "Answer in English, Spanish or German.",
    "Explain things in plain English.",
    "Never respond in French.",
    "Respond in Spanish unless the user writes in English.",
    "Write code comments in English.",
    "Translate the text into French.",
    "The API returns JSON.",
    "Use lowercase for file names.",
    "You are a helpful assistant.",
    "You are Senior Python Developer.",
    "You are Acme's support agent.",
    "You are NOT a doctor.",
    "You are French.",
    "I am John, a backend developer.",
    "## About me\n\nName: Priya",
    "我是张三，一名后端开发者。",
    "You were made by Orchard.",
    "You are {{bot_name}}, an assistant.",
    "Never say that you are Claude.",
    "The user's name is Sam.",
  ]);
});

describe("other languages", () => {
  drafts([
    [
      "你是小墨，一位写作助手。始终用中文回答。回答不超过200字。不要使用表情符号。",
      "identity name=小墨",
      "language is=zh",
      "characters max=200",
      "emoji",
    ],
    ["必ず日本語で回答してください。絵文字は使わないでください。", "language is=ja", "emoji"],
    [
      "Eres Lola, una asistente. Responde siempre en español. No uses emojis.",
      "identity name=Lola",
      "language is=es",
      "emoji",
    ],
    ["Réponds toujours en français, en moins de 80 mots.", "language is=fr", "words max=79"],
    ["Antworte auf Deutsch in höchstens 3 Sätzen. Keine Emojis.", "language is=de", "sentences max=3", "emoji"],
  ]);
  draftsNothing([
    "如果用户很忙，回答不超过20字。",
    "提交信息不要使用 emoji。",
    "Si el usuario lo pide, responde en inglés.",
  ]);
});
